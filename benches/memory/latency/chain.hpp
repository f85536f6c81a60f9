#pragma once

#include <bit>
#include <cstdint>

#include "common/base/random.hpp"

namespace gpubench {

/// One cycle through all of `nodes`, in a seeded order that no prefetcher follows. Any place in it
/// is computed directly, so threads can build it in parallel, and the host knows where a chase must
/// end.
class Chain {
 public:
  constexpr Chain(std::uint64_t seed, std::int64_t nodes)
      : random_(seed, 0),
        nodes_(nodes),
        half_bits_((std::bit_width(static_cast<std::uint64_t>(nodes - 1)) + 1) / 2) {}

  [[nodiscard]] constexpr std::int64_t nodes() const { return nodes_; }

  /// The node that is reached after `hops` from the start.
  [[nodiscard]] constexpr std::int64_t node_after(std::int64_t hops) const {
    // A shuffle of the next power of four, taken again until it lands inside, shuffles the nodes.
    std::int64_t node = hops % nodes_;
    do {
      node = shuffle(node);
    } while (node >= nodes_);
    return node;
  }

 private:
  /// A Feistel network, which is one to one whatever it mixes in.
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
