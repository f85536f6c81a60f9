#pragma once

#include <array>
#include <cstdint>

#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class ChainMemory : std::uint8_t { shared, l2_line, global, host };
constexpr auto names_of(ChainMemory /*tag*/) {
  return std::array{"shared", "l2-line", "global", "host"};
}

/// The count is prime, so that successive repeats end on every node in turn.
inline constexpr int kHopsPerRepeat = 31;

/// A node in global or host memory fills a cache line, so that no load prefetches another node.
inline constexpr std::int64_t kNodeBytes = 128;

struct ChaseRequest {
  ChainMemory memory;
  std::int64_t bytes;
  std::int64_t sms;
  std::int64_t cache_bytes;
  bool per_sm;
};

Outcome run_chase(Harness& harness, const ChaseRequest& request);

}  // namespace gpubench
