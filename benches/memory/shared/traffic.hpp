// The shared-memory accesses that `shmem`, `banks` and `layout` time: the kernel's parameters and
// its expected output.
//
// A block copies a tile of random words into shared memory. Each thread then makes passes over a
// few elements of it, its slots, and the block writes out each thread's tally and, if it has stored
// to it, the tile. Below 32 bits, a word is as wide as an access.
//
//   mode      a pass, for each slot                     tally
//   load      loads it                                  the sum of all words loaded
//   store     stores its complement plus n x step       the number of passes, n
//   mixed     loads it, adds step, stores it back       n
//   ldmatrix  names it as a row of a matrix             the sum of all words received
//   shuffle   takes the next lane's copy, in registers  n, and the sum of the copies at the end
//   cluster   loads it from the other block of a pair   the sum of all words loaded
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/device/features.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class SharedMode : std::uint8_t { load, store, mixed, ldmatrix, shuffle, cluster };
constexpr auto names_of(SharedMode /*tag*/) {
  return std::array{"load", "store", "mixed", "ldmatrix", "shuffle", "cluster"};
}

constexpr bool stores(SharedMode mode) {
  return mode == SharedMode::store || mode == SharedMode::mixed;
}

constexpr bool sums_loads(SharedMode mode) { return !stores(mode) && mode != SharedMode::shuffle; }

constexpr bool has_width(SharedMode mode, int bits) {
  return mode == SharedMode::shuffle ? bits == 32 : bits >= 32 || mode <= SharedMode::mixed;
}

constexpr Feature feature_of(SharedMode mode) {
  if (mode == SharedMode::ldmatrix) return Feature::ldmatrix;
  return mode == SharedMode::cluster ? Feature::clusters : Feature::none;
}

/// The width of the element at a lane's address. For ldmatrix that is a whole matrix row.
constexpr int element_bits(SharedMode mode, int bits) {
  return mode == SharedMode::ldmatrix ? 128 : bits;
}

/// Elements between a thread's slots. It is a multiple of every warp size and bank count, so all of
/// a thread's slots have the same bank conflicts.
inline constexpr int kSlotPitch = 64;

/// A thread's slots take at most 32 bytes, so that full occupancy fits in any GPU's shared memory.
constexpr int slots_per_thread(SharedMode mode, int bits) {
  return 256 / std::max(32, element_bits(mode, bits));
}

constexpr int accesses_per_pass(SharedMode mode, int bits) {
  return slots_per_thread(mode, bits) * (mode == SharedMode::mixed ? 2 : 1);
}

/// About 32 accesses hide the loop overhead. The count is odd, because multiplying by an even one
/// would shift out a checksum's top bits. The disassembly test checks the kernels' access counts.
constexpr int passes_per_repeat(SharedMode mode, int bits) {
  return 32 / accesses_per_pass(mode, bits) + 1;
}

struct SharedTraffic {
  SharedMode mode = SharedMode::load;
  int bits = 32;
  std::int64_t sms = 1;
  std::int64_t blocks_per_sm = 1;
  std::int64_t threads = 0;  ///< Threads per block.
  std::int64_t warp_size = 32;
  /// The element that each lane of one or more warps accesses. The pattern repeats for the other
  /// warps. When it is empty, each thread has its own elements.
  Integers lanes;
  /// The minimum shared memory to request, which keeps other blocks off the SM.
  std::int64_t least_shared_bytes = 0;
  bool per_sm = false;

  /// The element at a thread's first slot.
  [[nodiscard]] std::int64_t first_element(std::int64_t thread) const;
  [[nodiscard]] std::int64_t tile_bytes() const;
  [[nodiscard]] std::int64_t bytes_per_sm_and_repeat() const;
  [[nodiscard]] std::vector<std::uint32_t> random_tile(std::uint64_t seed) const;
  /// What each pass adds to a stored word.
  [[nodiscard]] std::uint32_t step(std::uint64_t seed) const;
};

/// What each block must write, or each pair of blocks in a cluster: the tallies, then the tile.
std::vector<std::uint32_t> expected_output(const SharedTraffic& traffic,
                                           std::span<const std::uint32_t> tile, std::uint32_t step,
                                           std::int64_t repeats);

Outcome run_shared_traffic(Harness& harness, const SharedTraffic& traffic, double sample_seconds);

}  // namespace gpubench
