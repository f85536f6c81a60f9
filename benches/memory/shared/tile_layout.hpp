// Padded and swizzled layouts of a tile in shared memory, and the cost of accessing them.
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

/// A row-major layout with `pad` unused elements after each row. The swizzle is applied last.
struct TileLayout {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  int element_bits = 32;
  std::int64_t pad = 0;
  Swizzle swizzle;

  [[nodiscard]] std::int64_t offset(std::int64_t row, std::int64_t column) const;
  /// Returns `offset` as a C expression of the variables `row` and `col`.
  [[nodiscard]] std::string expression() const;
  /// "plain", "pad 1" or "swizzle 3,3,3".
  [[nodiscard]] std::string name() const;
  /// The shared memory that the tile needs.
  [[nodiscard]] std::int64_t bytes() const;
};

/// An access pattern. Each lane accesses `access.bits` of a row, and successive lanes go along the
/// row or down the column. A request covers a warp's length of one line, or several short lines.
struct TileAccess {
  bool down_columns = false;
  Access access{};
};

std::int64_t request_count(const TileLayout& layout, TileAccess walk, std::int64_t warp_size);

/// Returns each lane's offset, in units of the access width. Idle lanes repeat the last active one.
Integers request_lanes(const TileLayout& layout, TileAccess walk, std::int64_t warp_size,
                       std::int64_t request);

struct Suggestion {
  TileLayout layout;
  bool frees_all = false;
};

/// Chooses among the paddings and swizzles of `plain` that fit in `most_bytes`. It minimises the
/// sum of the walks' worst conflict degrees, and breaks ties by size and then by simplicity. The
/// chip's bank model must cover the walks.
Suggestion suggest_layout(const Architecture& chip, std::int64_t warp_size, const TileLayout& plain,
                          std::span<const TileAccess> walks, std::int64_t most_bytes);

}  // namespace gpubench
