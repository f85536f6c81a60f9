// `--per-sm`: each SM's own figure, from the timer inside the kernel.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "common/measure/benchmark.hpp"

namespace gpubench {

/// Where a block ran, and from which tick to which.
struct BlockSpan {
  std::uint64_t sm = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

/// By the hardware's number for the SM, in the row's unit.
using SmFigures = std::map<std::int64_t, double>;

Axis per_sm_axis();

/// The work of an SM's blocks, over the time from the first one's start to the last one's end.
SmFigures rates_by_sm(std::span<const BlockSpan> blocks, double work_per_block, double tick_hz);

void add_per_sm(const SmFigures& figures, std::int64_t sms, Outcome& outcome);

}  // namespace gpubench
