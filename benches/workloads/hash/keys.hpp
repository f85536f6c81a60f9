// The keys of a table and the queries of it. Each is computed from its number, so the right answer
// to a query is known without any table.
#pragma once

#include <cstdint>

#include "common/base/random.hpp"

namespace gpubench {

/// Marks an empty slot, and answers a `find` that misses. No key or value is zero.
inline constexpr int kNoKey = 0;

template <class Key>
class KeySet {
 public:
  constexpr KeySet(std::uint64_t seed, std::int64_t count, int hit_percent)
      : random_(seed, 0), count_(static_cast<std::uint32_t>(count)), hit_percent_(hit_percent) {}

  [[nodiscard]] constexpr std::int64_t count() const { return count_; }

  /// Maps each number to a distinct pseudo-random key. Numbers below `count` are in the table.
  [[nodiscard]] constexpr Key key(std::uint32_t number) const {
    constexpr int kHalf = 4 * sizeof(Key);
    Key x = Key{number} + 1;
    for (std::int64_t round = 1; round <= 3; ++round) {
      x *= static_cast<Key>(std::uint64_t{random_(-2 * round)} << 32 | random_(1 - 2 * round) | 1U);
      x ^= x >> kHalf;
    }
    return x;
  }

  static constexpr Key value_of(Key key) { return key * 0x2545f491U; }

  [[nodiscard]] constexpr bool hits(std::int64_t query) const {
    return random_(2 * query) % 100 < hit_percent_;
  }

  [[nodiscard]] constexpr Key query(std::int64_t query) const {
    const std::uint32_t any = random_(2 * query + 1);
    return key(hits(query) ? any % count_ : count_ + any / 2);
  }

 private:
  RandomWords random_;
  std::uint32_t count_;
  std::uint32_t hit_percent_;
};

}  // namespace gpubench
