#include "common/clock_keeper.hpp"

#include <cmath>
#include <utility>

#include "common/throttle.hpp"

namespace gpubench {
namespace {

/// A clock moves in steps of about 15 MHz, and one step is let pass.
constexpr double kClockStep = 0.009;
constexpr double kLongestRestSeconds = 2;

bool is_near(double a_hz, double b_hz) { return std::abs(a_hz - b_hz) < kClockStep * b_hz; }

}  // namespace

bool ClockKeeper::is_at_rest(std::optional<double> clock_hz) const {
  return !clock_hz || !rested_hz_ || is_near(*clock_hz, *rested_hz_) ||
         is_near(*clock_hz, rated_hz_);
}

void ClockKeeper::before_row(Harness& harness) {
  if (!std::exchange(has_started_, true)) rested_hz_ = harness.bring_clock_up();
  // Set here, since a row that throws has also loaded the GPU.
  if (std::exchange(needs_rest_, true) && rested_hz_ && spare_seconds_ > 0) rest(harness);
}

void ClockKeeper::rest(Harness& harness) {
  constexpr double kCalmSeconds = 0.03;
  double calm = 0;
  double spent = 0;
  harness.watch_clock([&](const Batch& batch) {
    const std::optional<double> clock_hz = batch.samples.back().clock_hz;
    spent += batch.host_seconds;
    calm = is_at_rest(clock_hz) ? calm + batch.host_seconds : 0;
    // A GPU that has warmed up may never get back.
    if (spent >= kLongestRestSeconds) rested_hz_ = clock_hz;
    return calm < kCalmSeconds && spent < kLongestRestSeconds;
  });
  spare_seconds_ -= spent;
}

void ClockKeeper::after_row(Timing& timing) {
  constexpr double kSpareForEachRow = 0.02;
  // The clock is not known for a load that came after the samples.
  const bool was_long = timing.burst_seconds || timing.energy;
  needs_rest_ = was_long || !is_at_rest(timing.clock_hz);
  spare_seconds_ += was_long ? kLongestRestSeconds : kSpareForEachRow;

  // The driver goes on naming the cap for a while after it has let the clock go.
  if (is_at_rest(timing.clock_hz) && timing.clock_hz > (1 - kClockStep) * rated_hz_) {
    std::erase(timing.throttle_reasons, throttle::kPowerCap);
    if (timing.throttle_reasons.empty()) timing.throttled_samples = 0;
  }
}

}  // namespace gpubench
