// The kernels of `cache`: one for the paths that go to global memory, and one for constant memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/base/rounding.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class CacheMode : std::uint8_t {
  read,
  read_l2,
  write,
  texture,
  constant_uniform,
  constant_divergent
};
constexpr auto names_of(CacheMode /*tag*/) {
  return std::array{"read",    "read-l2",          "write",
                    "texture", "constant-uniform", "constant-divergent"};
}

/// A thread moves this much in each step, in accesses that are all in flight together.
inline constexpr int kBytesPerStep = 64;

/// This many threads access consecutive elements. It is a multiple of every warp size.
inline constexpr int kLaneGroup = 64;

/// Each SM runs one block, which sweeps its own slice of memory in `steps` steps per repeat.
struct Slices {
  std::int64_t blocks = 0;
  std::int64_t threads = 0;
  std::int64_t steps = 0;
  /// Adds a barrier after each pass. Without it a few warps run ahead, and their part of the slice
  /// stays in a cache that the whole slice does not fit in.
  bool lockstep = false;

  /// Returns the largest slices that fit in `bytes`, with as many threads as possible.
  static Slices within(std::int64_t bytes, std::int64_t blocks) {
    constexpr std::int64_t kMostGroups = 1024 / kLaneGroup;
    const std::int64_t groups = bytes / blocks / kBytesPerStep / kLaneGroup;
    const std::int64_t steps = std::max<std::int64_t>(divide_up(groups, kMostGroups), 1);
    return {blocks, groups / steps * kLaneGroup, steps};
  }

  [[nodiscard]] std::int64_t bytes_per_block() const { return steps * threads * kBytesPerStep; }
  [[nodiscard]] std::int64_t bytes() const { return blocks * bytes_per_block(); }
};

Outcome run_slices(Harness& harness, CacheMode mode, int bits, const Slices& slices);

/// Each thread reads this much of constant memory in one repeat.
inline constexpr int kConstantBytesPerRepeat = 256;
inline constexpr int kConstantThreads = 1024;

Outcome run_constant(Harness& harness, bool divergent, int bits, std::int64_t blocks);

}  // namespace gpubench
