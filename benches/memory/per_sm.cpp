#include "benches/memory/per_sm.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpubench {

Axis per_sm_axis() {
  return {.name = "per-sm", .help = "Also give each SM's own figure", .kind = Axis::Kind::flag};
}

SmFigures rates_by_sm(std::span<const BlockSpan> blocks, double work_per_block, double tick_hz) {
  std::map<std::uint64_t, BlockSpan> busy;
  SmFigures rates;
  for (const BlockSpan& block : blocks) {
    BlockSpan& span = busy.try_emplace(block.sm, block).first->second;
    span.start = std::min(span.start, block.start);
    span.end = std::max(span.end, block.end);
    rates[block.sm] += work_per_block;
  }
  for (auto& [sm, rate] : rates)
    rate *= tick_hz / static_cast<double>(busy[sm].end - busy[sm].start);
  return rates;
}

void add_per_sm(const SmFigures& figures, std::int64_t sms, Outcome& outcome) {
  Integers ids;
  Reals values;
  for (const auto& [sm, figure] : figures) {
    ids.push_back(sm);
    values.push_back(figure);
  }
  outcome.metrics.update({{"sm_ids", ids}, {"per_sm", values}});
  if (std::ssize(ids) < sms) {
    outcome.warnings.push_back(
        fmt::format("hardware SM ids distinguish only {} of the {} SMs", ids.size(), sms));
  }
}

}  // namespace gpubench
