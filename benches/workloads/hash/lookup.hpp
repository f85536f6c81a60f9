#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "benches/workloads/hash/table.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class HashKernel : std::uint8_t { global, shared_each, shared_once, perfect };
constexpr auto names_of(HashKernel /*tag*/) {
  return std::array{"global", "shared-each", "shared-once", "perfect"};
}

struct Lookups {
  HashKernel kernel;
  TableShape shape;
  std::int64_t keys;
  int hit_percent;
  std::int64_t queries;

  /// A repeat is a graph of this many launches, so that the host's launch rate does not limit a
  /// short kernel.
  [[nodiscard]] std::int64_t launches_per_repeat() const {
    return std::clamp<std::int64_t>((1 << 25) / queries, 1, 32);
  }
};

Outcome run_lookups(Harness& harness, const Device& device, const Lookups& lookups);

}  // namespace gpubench
