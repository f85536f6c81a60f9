// Parsers for the options of `layout`. Each throws InputError on bad input.
#pragma once

#include <string_view>

#include "benches/memory/shared/tile_layout.hpp"
#include "benches/memory/shared/traffic.hpp"

namespace gpubench {

/// Parses rows by columns, such as "32x64".
TileLayout parse_tile(std::string_view text);

/// Parses B,M,S, such as "3,3,3".
Swizzle parse_swizzle(std::string_view text);

struct NamedAccess {
  TileAccess walk;
  SharedMode mode;
};

/// Parses a name such as "row", "column-store:64" or "ldmatrix". `bits` is the default width.
NamedAccess parse_access(std::string_view text, int bits);

std::vector<Axis> layout_axes();

}  // namespace gpubench
