// Compares hardware performance counters with the work that a case claims to do.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/fields.hpp"
#include "common/device/architecture.hpp"

namespace gpubench {

enum class Counter : std::uint8_t {
  shared_requests,    ///< Warp-level instructions.
  shared_wavefronts,  ///< The passes through the banks that those instructions took.
  shared_bytes,
  shuffle_bytes,
  cluster_bytes,
  global_requests,
  global_bytes,  ///< Bytes that threads load. The next three count whole sectors.
  l1_bytes,
  l2_bytes,  ///< Bytes that SMs read and write in L2, excluding atomics.
  dram_bytes,
  atomics,
  fp16_ops,
  fp32_ops,
  fp64_ops,
  int32_ops,
  tensor_ops
};
constexpr auto names_of(Counter /*tag*/) {
  return std::array{"shared requests", "shared wavefronts", "shared bytes", "shuffle bytes",
                    "cluster bytes",   "global requests",   "global bytes", "L1 bytes",
                    "L2 bytes",        "DRAM bytes",        "atomics",      "16-bit FLOP",
                    "fp32 FLOP",       "fp64 FLOP",         "integer ops",  "tensor FLOP"};
}

/// Counter values. A counter that the chip lacks has no entry.
using Counts = std::map<Counter, double>;

/// The counter values to expect if a case's `work` is correct.
struct Claim {
  std::optional<Counter> counter;  ///< The counter that measures the work, if there is one.
  double per_work = 1;             ///< Counts for each unit of the work.
  std::optional<double> wavefronts_per_request;
};

/// The counter of the bytes that a level of `memory_level` serves.
Counter counter_of_level(const std::string& level);
Counter counter_of_type(Arithmetic type);

std::vector<Counter> counters_for(const Claim& claim);

struct Counted {
  Counts per_repeat;
  std::optional<std::string> skip_reason;  ///< Why nothing was counted, and what to do about it.
};

/// Adds the counts to `metrics`, for `work` per repeat. Returns any disagreement with `claim`.
std::optional<std::string> audit(const Claim& claim, double work, const Counted& counted,
                                 Fields& metrics);

}  // namespace gpubench
