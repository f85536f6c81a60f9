#include "common/measure/clock_keeper.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/device/throttle.hpp"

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

// The limit acts some tens of milliseconds late. So a row can end at the full clock, and leave a
// lower one to the next. A longer row outlasts that.
bool ClockKeeper::may_have_inherited_clock(const Timing& timing) const {
  constexpr double kShortRowSeconds = 0.1;
  if (is_at_rest(timing.clock_hz) || !timing.seconds || spare_seconds_ <= 0) return false;
  const auto repeats =
      static_cast<double>(timing.seconds->count * timing.repeats * timing.launches_per_sample);
  return repeats * timing.seconds->median < kShortRowSeconds &&
         std::ranges::none_of(timing.throttle_reasons, throttle::is_fault);
}

Outcome ClockKeeper::run_row(Harness& harness, const Case& row) {
  const auto run_once = [&] {
    before_row(harness, row.limited_by == LimitedBy::power);
    Outcome outcome = row.run(harness);
    after_row(outcome.timing);
    return outcome;
  };
  const bool follows_without_rest = has_started_ && !needs_rest_;
  Outcome first = run_once();
  if (follows_without_rest && first.check.passed() && may_have_inherited_clock(first.timing))
    return run_once();
  return first;
}

void ClockKeeper::before_row(Harness& harness, bool settles) {
  if (!std::exchange(has_started_, true)) rested_hz_ = harness.bring_clock_up();
  // Set here, since a row that throws has also loaded the GPU.
  if (std::exchange(needs_rest_, true) && rested_hz_ && spare_seconds_ > 0) rest(harness, settles);
}

void ClockKeeper::rest(Harness& harness, bool settles) {
  // On its way back the clock overshoots, and so passes through its resting value.
  constexpr double kCalmSeconds = 0.03;
  double calm = 0;
  double spent = 0;
  harness.watch_clock([&](const Batch& batch) {
    const std::optional<double> clock_hz = batch.samples.back().clock_hz;
    spent += batch.host_seconds;
    if (settles && (is_at_rest(clock_hz) || clock_hz > rested_hz_)) return false;
    // A long load still counts towards the limit for as long as the driver names the cap.
    const bool is_capped =
        load_was_long_ && std::ranges::count(batch.throttle_reasons, throttle::kPowerCap) > 0;
    calm = is_at_rest(clock_hz) && !is_capped ? calm + batch.host_seconds : 0;
    // A GPU that has warmed up may never get back.
    if (spent >= kLongestRestSeconds) rested_hz_ = clock_hz;
    return calm < kCalmSeconds && spent < kLongestRestSeconds;
  });
  spare_seconds_ -= spent;
}

void ClockKeeper::after_row(Timing& timing) {
  constexpr double kSpareForEachRow = 0.02;
  // The clock is not known for a load that came after the samples.
  load_was_long_ = timing.burst_seconds || timing.energy;
  needs_rest_ = load_was_long_ || !is_at_rest(timing.clock_hz);
  spare_seconds_ += load_was_long_ ? kLongestRestSeconds : kSpareForEachRow;

  // The driver goes on naming the cap for a while after it has let the clock go.
  if (is_at_rest(timing.clock_hz) && timing.clock_hz > (1 - kClockStep) * rated_hz_) {
    std::erase(timing.throttle_reasons, throttle::kPowerCap);
    if (timing.throttle_reasons.empty()) timing.throttled_samples = 0;
  }
}

}  // namespace gpubench
