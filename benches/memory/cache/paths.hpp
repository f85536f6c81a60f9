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

/// Lanes that lie side by side in memory: a multiple of every warp.
inline constexpr int kLaneGroup = 64;

/// One block on each SM goes round a slice of its own, in `steps` steps. That is one repeat.
struct Slices {
  std::int64_t blocks = 0;
  std::int64_t threads = 0;
  std::int64_t steps = 0;
  /// Warps wait for each other after each pass. Left alone, a few run ahead on their own part of
  /// the slice, which fits in a cache that the whole does not.
  bool lockstep = false;

  /// The largest that `bytes` hold, with as many threads as can be.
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
