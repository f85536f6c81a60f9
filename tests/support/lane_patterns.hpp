#pragma once

#include <array>
#include <random>

#include "common/base/fields.hpp"

namespace gpubench::testing {

/// Draws scattered, strided, tiled or paired lanes, since uniformly random ones rarely broadcast.
inline Integers random_lanes(std::mt19937& random, std::size_t warp_size = 32) {
  const auto below = [&](std::int64_t limit) {
    return static_cast<std::int64_t>(random() % limit);
  };
  const std::int64_t span = std::int64_t{2} << below(11);
  const std::int64_t columns = std::int64_t{1} << below(5);
  const std::int64_t pitch = below(66);
  const bool tiled = below(3) == 0;
  Integers lanes(warp_size);
  for (std::int64_t lane = 0; lane < std::ssize(lanes); ++lane) {
    lanes[lane] = tiled ? lane / columns * pitch + lane % columns : below(span);
  }
  constexpr std::array<std::size_t, 8> kMasks{0, 0, 0, 1, 2, 3, 4, 16};
  const std::size_t mask = kMasks.at(below(kMasks.size()));
  for (std::size_t lane = 0; lane < warp_size; ++lane) lanes[lane] = lanes[lane & ~mask];
  if (below(8) == 0) lanes[below(std::ssize(lanes))] = below(span);
  return lanes;
}

}  // namespace gpubench::testing
