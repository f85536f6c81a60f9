// `--per-sm`: each SM's own figure, from the timer inside the kernel.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "common/measure/benchmark.hpp"

namespace gpubench {

/// The SM that a block ran on, and its start and end times in ticks.
struct BlockSpan {
  std::uint64_t sm = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

/// Maps a hardware SM id to that SM's result, in the row's unit.
using SmFigures = std::map<std::int64_t, double>;

Axis per_sm_axis();

/// Divides each SM's work by the time from its first block's start to its last block's end.
SmFigures rates_by_sm(std::span<const BlockSpan> blocks, double work_per_block, double tick_hz);

void add_per_sm(const SmFigures& figures, std::int64_t sms, Outcome& outcome);

}  // namespace gpubench
