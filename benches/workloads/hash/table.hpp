// Two layouts of a read-only hash table, each one block of memory: keys, then values if it is asked
// to `find`, then salts.
//
//   linear   a key lies at its hash or in the next free slot, so a query may make many probes
//   perfect  a key's bucket has a salt, chosen so that the salted hashes of all keys differ. Every
//            query makes the same two loads, and none branches
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "benches/workloads/hash/keys.hpp"
#include "common/device/device.hpp"

namespace gpubench {

using Salt = std::uint16_t;

/// A multiplicative hash, whose top bits are scaled to a number below `count`.
template <class Key>
constexpr std::uint32_t hash_below(std::uint32_t count, Key key, Salt salt = 0) {
  const Key multiplier =
      static_cast<Key>(0x9e3779b97f4a7c15) + salt * static_cast<Key>(0xd6e8feb86659fd92);
  const auto top = static_cast<std::uint32_t>(key * multiplier >> (8 * sizeof(Key) - 32));
  return static_cast<std::uint32_t>(std::uint64_t{top} * count >> 32);
}

struct TableShape {
  int key_bytes = 4;
  bool has_values = false;
  std::uint32_t slots = 0;
  std::uint32_t buckets = 0;  ///< None in a linear table.

  /// A perfect table needs no empty slots to end a probe, so it is smaller than most linear ones.
  static TableShape perfect(int key_bytes, bool has_values, std::int64_t keys) {
    return {key_bytes, has_values, static_cast<std::uint32_t>(keys + keys / 8 + 4),
            static_cast<std::uint32_t>(keys / 4 + 1)};
  }

  /// The offset of the salts, in units of one key.
  [[nodiscard]] constexpr std::uint32_t salts_start() const {
    return has_values ? 2 * slots : slots;
  }
  /// The size is rounded up to the 16-byte vectors in which the table is copied.
  [[nodiscard]] constexpr std::int64_t bytes() const {
    return (std::int64_t{salts_start()} * key_bytes + std::int64_t{buckets} * 2 + 15) / 16 * 16;
  }
};

/// The slot of `key`, or -1. `load(array, index)` makes each load, so that the host can trace them.
template <bool Perfect, class Key, class Load>
constexpr int slot_of(Key key, const Key* table, TableShape shape, Load load) {
  if constexpr (Perfect) {
    const auto* const salts = reinterpret_cast<const Salt*>(table + shape.salts_start());
    const std::uint32_t slot =
        hash_below(shape.slots, key, load(salts, hash_below(shape.buckets, key)));
    return load(table, slot) == key ? static_cast<int>(slot) : -1;
  } else {
    for (std::uint32_t slot = hash_below(shape.slots, key);;
         slot = slot + 1 == shape.slots ? 0 : slot + 1) {
      const Key found = load(table, slot);
      if (found == key) return static_cast<int>(slot);
      if (found == kNoKey) return -1;
    }
  }
}

template <class Key>
std::vector<Key> build_table(TableShape shape, const KeySet<Key>& keys);

/// Means over a sample of warps, each of whose lanes makes one query.
struct ProbeCost {
  double requests = 0;            ///< Loads by the lane that probes longest.
  std::optional<double> replays;  ///< Bank-conflict replays that the model predicts.
};

template <class Key>
ProbeCost probe_cost(const Device& device, TableShape shape, const std::vector<Key>& table,
                     const KeySet<Key>& keys);

}  // namespace gpubench
