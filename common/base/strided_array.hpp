// An array that a caller owns, in any layout that DLPack can describe.
#pragma once

#include <array>
#include <cstdint>

#include "common/base/fields.hpp"

namespace gpubench {

struct StridedArray {
  void* data = nullptr;
  std::int64_t item_bytes = 1;
  Integers shape;
  Integers strides;  ///< In bytes. They may be negative, or zero for a broadcast.
};

/// The same memory as aligned words of up to 8 bytes, in the order of their addresses, with as few
/// dimensions as possible. A kernel can take it as an argument.
struct WordLayout {
  static constexpr int kMostDimensions = 8;

  /// Throws InputError if more than kMostDimensions dimensions cannot be merged.
  explicit WordLayout(const StridedArray& array);

  [[nodiscard]] constexpr char* address(std::int64_t word) const {
    std::int64_t offset = 0;
    for (int i = 0; i + 1 < dimensions; ++i) {
      offset += word % sizes[i] * strides[i];
      word /= sizes[i];
    }
    return first + offset + word * strides[dimensions - 1];
  }
  [[nodiscard]] bool is_contiguous() const { return dimensions == 1 && strides[0] == word_bytes; }
  [[nodiscard]] std::int64_t bytes() const { return words * word_bytes; }

  char* first = nullptr;
  int word_bytes = 8;
  std::int64_t words = 1;
  int dimensions = 1;
  std::array<std::int64_t, kMostDimensions> sizes{1};
  std::array<std::int64_t, kMostDimensions> strides{};
};

}  // namespace gpubench
