#include "common/measure/sampling/clock.hpp"

#include <algorithm>

namespace gpubench {

std::optional<double> mean_clock_hz(std::span<const ClockStamp> before,
                                    std::span<const ClockStamp> after, double tick_hz) {
  double sum = 0;
  int count = 0;
  for (const ClockStamp& end : after) {
    if (end.spot_cycles_per_tick > 0) {
      sum += end.spot_cycles_per_tick * tick_hz;
      ++count;
      continue;
    }
    const auto start = std::ranges::find(before, end.sm, &ClockStamp::sm);
    if (start == before.end() || end.ticks <= start->ticks || end.cycles <= start->cycles) continue;
    const double seconds = static_cast<double>(end.ticks - start->ticks) / tick_hz;
    sum += static_cast<double>(end.cycles - start->cycles) / seconds;
    ++count;
  }
  if (count == 0 || sum <= 0) return std::nullopt;
  return sum / count;
}

}  // namespace gpubench
