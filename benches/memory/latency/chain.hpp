#pragma once

#include <bit>
#include <cstdint>

#include "common/base/random.hpp"

namespace gpubench {

/// A pointer chain: one cycle through all nodes, in a seeded order that no prefetcher can follow.
/// Any position is computed directly, so threads can build the chain in parallel and the host knows
/// where a chase must end.
class Chain {
 public:
  constexpr Chain(std::uint64_t seed, std::int64_t nodes)
      : random_(seed, 0),
        nodes_(nodes),
        half_bits_((std::bit_width(static_cast<std::uint64_t>(nodes - 1)) + 1) / 2) {}

  [[nodiscard]] constexpr std::int64_t nodes() const { return nodes_; }

  /// The node that is reached after `hops` from the start.
  [[nodiscard]] constexpr std::int64_t node_after(std::int64_t hops) const {
    // Cycle walking: permute within the next power of four until the result is a valid node.
    std::int64_t node = hops % nodes_;
    do {
      node = shuffle(node);
    } while (node >= nodes_);
    return node;
  }

 private:
  /// A Feistel network, which is a permutation for any round function.
  [[nodiscard]] constexpr std::int64_t shuffle(std::int64_t value) const {
    const std::int64_t mask = (std::int64_t{1} << half_bits_) - 1;
    for (int round = 0; round < 4; ++round) {
      const std::int64_t low = value & mask;
      value = low << half_bits_ | (((value >> half_bits_) ^ random_(4 * low + round)) & mask);
    }
    return value;
  }

  RandomWords random_;
  std::int64_t nodes_;
  int half_bits_;
};

}  // namespace gpubench
