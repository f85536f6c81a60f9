#include "benches/workloads/hash/table.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <span>

#include "common/base/errors.hpp"
#include "common/base/fields.hpp"
#include "common/device/bank_model.hpp"

namespace gpubench {
namespace {

template <class Key>
void place_linearly(std::span<Key> slots, const KeySet<Key>& keys) {
  for (std::uint32_t i = 0; i < keys.count(); ++i) {
    std::size_t slot = hash_below(slots.size(), keys.key(i));
    while (slots[slot] != kNoKey) slot = (slot + 1) % slots.size();
    slots[slot] = keys.key(i);
  }
}

/// Places all of a bucket's keys with this salt. On a collision, it undoes that and returns false.
template <class Key>
bool place_with(Salt salt, std::span<Key> slots, const std::vector<Key>& bucket) {
  const auto slot = [&](std::size_t i) -> Key& {
    return slots[hash_below(slots.size(), bucket[i], salt)];
  };
  std::size_t placed = 0;
  for (; placed < bucket.size() && slot(placed) == kNoKey; ++placed) slot(placed) = bucket[placed];
  if (placed == bucket.size()) return true;
  while (placed > 0) slot(--placed) = kNoKey;
  return false;
}

template <class Key>
std::vector<Salt> place_perfectly(std::span<Key> slots, std::uint32_t bucket_count,
                                  const KeySet<Key>& keys) {
  std::vector<std::vector<Key>> buckets(bucket_count);
  for (std::uint32_t i = 0; i < keys.count(); ++i)
    buckets[hash_below(bucket_count, keys.key(i))].push_back(keys.key(i));
  // The largest buckets are placed first, while the most slots are free.
  std::ranges::sort(buckets, std::greater(), &std::vector<Key>::size);
  std::vector<Salt> salts(bucket_count);
  for (const std::vector<Key>& bucket : buckets) {
    if (bucket.empty()) break;
    Salt& salt = salts[hash_below(bucket_count, bucket.front())];
    while (!place_with(++salt, slots, bucket)) {
      if (salt == std::numeric_limits<Salt>::max())
        throw CannotRun("no perfect hash was found for this seed");
    }
  }
  return salts;
}

}  // namespace

template <class Key>
std::vector<Key> build_table(TableShape shape, const KeySet<Key>& keys) {
  std::vector<Key> table(shape.bytes() / sizeof(Key), kNoKey);
  const std::span slots(table.data(), shape.slots);
  if (shape.buckets == 0) {
    place_linearly<Key>(slots, keys);
  } else {
    const std::vector<Salt> salts = place_perfectly<Key>(slots, shape.buckets, keys);
    std::memcpy(&table[shape.salts_start()], salts.data(), salts.size() * sizeof(Salt));
  }
  if (shape.has_values)
    std::ranges::transform(slots, table.begin() + shape.slots, KeySet<Key>::value_of);
  return table;
}

template <class Key>
ProbeCost probe_cost(const Device& device, TableShape shape, const std::vector<Key>& table,
                     const KeySet<Key>& keys) {
  constexpr int kWarps = 512;
  constexpr int kValueLoad = std::numeric_limits<int>::max();
  const std::int64_t warp_size = device.reported.warp_size;
  ProbeCost cost{.replays = 0};
  for (int warp = 0; warp < kWarps; ++warp) {
    // The nth loads of all lanes make one request. Lanes reconverge before they load their values.
    std::map<int, std::pair<int, Integers>> requests;
    for (std::int64_t lane = 0; lane < warp_size; ++lane) {
      int step = 0;
      const auto load = [&]<class T>(const T* array, std::uint32_t index) {
        requests.try_emplace(step, 8 * sizeof(T), Integers(warp_size, kIdleLane))
            .first->second.second[lane] = index;
        ++step;
        T value{};
        std::memcpy(&value, array + index, sizeof(T));
        return value;
      };
      const Key key = keys.query(warp * warp_size + lane);
      const int slot = shape.buckets > 0 ? slot_of<true>(key, table.data(), shape, load)
                                         : slot_of<false>(key, table.data(), shape, load);
      step = kValueLoad - 1;
      if (shape.has_values && slot >= 0) load(table.data() + shape.slots, slot);
    }
    cost.requests += static_cast<double>(requests.size()) / kWarps;
    for (const auto& [step, request] : requests) {
      const auto predicted =
          predict_request(device.architecture, {Direction::load, request.first}, request.second);
      if (!predicted) cost.replays.reset();
      if (cost.replays) *cost.replays += static_cast<double>(predicted->replays) / kWarps;
    }
  }
  return cost;
}

template std::vector<std::uint32_t> build_table(TableShape, const KeySet<std::uint32_t>&);
template std::vector<std::uint64_t> build_table(TableShape, const KeySet<std::uint64_t>&);
template ProbeCost probe_cost(const Device&, TableShape, const std::vector<std::uint32_t>&,
                              const KeySet<std::uint32_t>&);
template ProbeCost probe_cost(const Device&, TableShape, const std::vector<std::uint64_t>&,
                              const KeySet<std::uint64_t>&);

}  // namespace gpubench
