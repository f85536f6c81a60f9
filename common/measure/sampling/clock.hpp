// The SM clock under load, from counters that are read just before and after a sample.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace gpubench {

/// One SM's cycle counter and the GPU's constant-rate timer, read together.
struct ClockStamp {
  std::uint64_t sm;
  std::uint64_t cycles;
  std::uint64_t ticks;
  /// If the cycle counter is narrow enough to wrap within a sample, the stamp kernel measures the
  /// clock itself, over some microseconds. Otherwise this is zero.
  double spot_cycles_per_tick;
};

/// Cycles between two readings of a counter that has `bits` and wrapped at most once.
constexpr std::uint64_t cycles_between(std::uint64_t start, std::uint64_t end, int bits) {
  return (end - start) & (~std::uint64_t{0} >> (64 - bits));
}

/// The mean clock of the SMs found in both lists. Stamps are paired by SM, because each SM's
/// counter has its own origin.
std::optional<double> mean_clock_hz(std::span<const ClockStamp> before,
                                    std::span<const ClockStamp> after, double tick_hz);

}  // namespace gpubench
