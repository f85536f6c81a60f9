// Predicts the traffic of a warp's loads when memory moves only whole, aligned blocks (sectors).
#pragma once

#include <cstdint>

namespace gpubench {

/// Lane n loads `bytes` at element `offset + n * stride`.
struct StridedLoad {
  std::int64_t bytes = 4;
  std::int64_t stride = 1;
  std::int64_t offset = 0;

  /// The blocks of `block_bytes` that the first `lanes` touch.
  [[nodiscard]] constexpr std::int64_t blocks_touched(std::int64_t lanes,
                                                      std::int64_t block_bytes) const {
    if (stride * bytes >= block_bytes) return lanes;
    return (offset + (lanes - 1) * stride) * bytes / block_bytes - offset * bytes / block_bytes + 1;
  }

  /// Bytes moved for each byte used, over a long array. The block that two warps share moves once.
  [[nodiscard]] constexpr double overfetch(std::int64_t block_bytes) const {
    const double most = static_cast<double>(block_bytes) / static_cast<double>(bytes);
    return static_cast<double>(stride) < most ? static_cast<double>(stride) : most;
  }
};

}  // namespace gpubench
