#pragma once

#include <string>
#include <vector>

#include "common/measure/plan.hpp"

namespace gpubench::testing {

/// Options of `layout --suggest` for varied tiles, on each of which the plain layout has conflicts.
inline std::vector<AxisTexts> tiles_to_suggest_for() {
  const auto tiles = [](const char* sizes, const char* element, const char* accesses) {
    return AxisTexts{
        {"tile", {sizes}}, {"element", {element}}, {"suggest", {"on"}}, {"access", {accesses}}};
  };
  return {tiles("32x32,64x16,128x8,32x96,96x160", "32", "row,column"),
          tiles("32x64,64x32,128x24", "32", "row-store:128,column:128"),
          tiles("64x64,128x32,16x16,64x256,40x192", "16", "row-store:128,ldmatrix"),
          tiles("32x64,64x128", "16", "row,column-store"),
          tiles("64x128,128x64,32x256", "8", "row-store:128,ldmatrix"),
          tiles("32x128,96x256", "8", "row:32,column"),
          tiles("32x32,16x48,64x8", "64", "row-store,column"),
          tiles("32x8,8x32", "128", "column-store,row")};
}

}  // namespace gpubench::testing
