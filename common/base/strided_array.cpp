#include "common/base/strided_array.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <string>

#include "common/base/errors.hpp"

namespace gpubench {

WordLayout::WordLayout(const StridedArray& array) : first(static_cast<char*>(array.data)) {
  std::int64_t alignment = std::gcd(array.item_bytes, reinterpret_cast<std::intptr_t>(first));
  std::vector<std::pair<std::int64_t, std::int64_t>> strides_and_sizes;
  for (std::size_t i = 0; i < array.shape.size(); ++i) {
    const std::int64_t size = array.shape[i];
    const std::int64_t stride = array.strides.at(i);
    if (size == 0) words = 0;
    if (size <= 1 || stride == 0) continue;
    if (stride < 0) first += stride * (size - 1);
    strides_and_sizes.emplace_back(std::abs(stride), size);
    alignment = std::gcd(alignment, stride);
  }
  word_bytes = static_cast<int>(std::gcd(alignment, 8));
  strides[0] = word_bytes;
  sizes[0] = array.item_bytes / word_bytes;
  words *= sizes[0];

  std::ranges::sort(strides_and_sizes);
  for (const auto& [stride, size] : strides_and_sizes) {
    words *= size;
    if (stride == strides[dimensions - 1] * sizes[dimensions - 1]) {
      sizes[dimensions - 1] *= size;
      continue;
    }
    if (sizes[dimensions - 1] > 1) ++dimensions;
    if (dimensions > kMostDimensions) {
      throw InputError("an array has gaps in over " + std::to_string(kMostDimensions) +
                       " dimensions");
    }
    strides[dimensions - 1] = stride;
    sizes[dimensions - 1] = size;
  }
}

}  // namespace gpubench
