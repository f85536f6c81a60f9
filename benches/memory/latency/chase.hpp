#pragma once

#include <array>
#include <cstdint>

#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class ChainMemory : std::uint8_t { shared, l2_line, global, host };
constexpr auto names_of(ChainMemory /*tag*/) {
  return std::array{"shared", "l2-line", "global", "host"};
}

/// A prime, so that the ends of successive repeats visit every node.
inline constexpr int kHopsPerRepeat = 31;

/// In global and host memory: a whole cache line, so that no hop is helped by an earlier one.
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
