// How a tile lies in shared memory, and what the ways of walking it cost there.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "common/base/fields.hpp"
#include "common/device/bank_model.hpp"

namespace gpubench {

/// CuTe's Swizzle<B, M, S>: `bits` bits of an element's offset, from bit `base` up, are XORed with
/// those `shift` places higher. With a negative shift, the higher ones change.
struct Swizzle {
  int bits = 0;
  int base = 0;
  int shift = 0;
};

/// Row after row, with `pad` unused elements after each, and then swizzled.
struct TileLayout {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  int element_bits = 32;
  std::int64_t pad = 0;
  Swizzle swizzle;

  [[nodiscard]] std::int64_t offset(std::int64_t row, std::int64_t column) const;
  /// `offset` in C, of `row` and `col`.
  [[nodiscard]] std::string expression() const;
  /// "plain", "pad 1" or "swizzle 3,3,3".
  [[nodiscard]] std::string name() const;
  /// To allocate.
  [[nodiscard]] std::int64_t bytes() const;
};

/// Each lane takes `bits` of a row, and the next lane goes on along the row or down the column. A
/// request takes a warp's length of one such line, or as many whole lines as it has lanes for.
struct TileAccess {
  bool down_columns = false;
  Access access{};
};

std::int64_t request_count(const TileLayout& layout, TileAccess walk, std::int64_t warp_size);

/// In units of the access's width. Spare lanes repeat the last one that has work.
Integers request_lanes(const TileLayout& layout, TileAccess walk, std::int64_t warp_size,
                       std::int64_t request);

struct Suggestion {
  TileLayout layout;
  bool frees_all = false;
};

/// Of the paddings and swizzles of `plain` that fit in `most_bytes`: the one whose walks' worst
/// conflict degrees add up to least, then of fewest bytes, then the simplest. The chip's bank model
/// must cover the walks.
Suggestion suggest_layout(const Architecture& chip, std::int64_t warp_size, const TileLayout& plain,
                          std::span<const TileAccess> walks, std::int64_t most_bytes);

}  // namespace gpubench
