#include "common/measure/clock_keeper.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/device/throttle.hpp"

namespace gpubench {
namespace {

/// The SM clock moves in steps of about 15 MHz. This relative tolerance allows one step.
constexpr double kClockStep = 0.009;
constexpr double kLongestRestSeconds = 2;

bool is_near(double a_hz, double b_hz) { return std::abs(a_hz - b_hz) < kClockStep * b_hz; }

}  // namespace

bool ClockKeeper::is_at_rest(std::optional<double> clock_hz) const {
  return !clock_hz || !resting_hz_ || is_near(*clock_hz, *resting_hz_) ||
         is_near(*clock_hz, rated_hz_);
}

// The power limit lowers the clock some tens of milliseconds late, so a row can end at full clock
// and still slow the next one. Only a short row is affected, as a longer one outlasts the dip.
bool ClockKeeper::may_have_inherited_clock(const Timing& timing) const {
  constexpr double kShortRowSeconds = 0.1;
  if (is_at_rest(timing.clock_hz) || !timing.seconds || wait_budget_seconds_ <= 0) return false;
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

void ClockKeeper::before_row(Harness& harness, bool is_power_limited) {
  if (!std::exchange(has_started_, true)) resting_hz_ = harness.warm_up_clock();
  // needs_rest_ is set before the row runs, because a row that throws has also loaded the GPU.
  if (std::exchange(needs_rest_, true) && resting_hz_ && wait_budget_seconds_ > 0)
    rest(harness, is_power_limited);
}

void ClockKeeper::rest(Harness& harness, bool is_power_limited) {
  // The clock overshoots as it recovers, so it must stay at its resting value for this long.
  constexpr double kCalmSeconds = 0.03;
  double calm = 0;
  double spent = 0;
  harness.watch_clock([&](const Batch& batch) {
    const std::optional<double> clock_hz = batch.samples.back().clock_hz;
    spent += batch.host_seconds;
    if (is_power_limited && (is_at_rest(clock_hz) || clock_hz > resting_hz_)) return false;
    // After a long load, the GPU has not recovered while the driver still reports the power cap.
    const bool is_capped =
        load_was_long_ && std::ranges::count(batch.throttle_reasons, throttle::kPowerCap) > 0;
    calm = is_at_rest(clock_hz) && !is_capped ? calm + batch.host_seconds : 0;
    // A GPU that has heated up may never regain its clock, so accept the current one.
    if (spent >= kLongestRestSeconds) resting_hz_ = clock_hz;
    return calm < kCalmSeconds && spent < kLongestRestSeconds;
  });
  wait_budget_seconds_ -= spent;
}

void ClockKeeper::after_row(Timing& timing) {
  constexpr double kSpareForEachRow = 0.02;
  // A sustained or energy run is a long load, whose final clock the samples do not show.
  load_was_long_ = timing.burst_seconds || timing.energy;
  needs_rest_ = load_was_long_ || !is_at_rest(timing.clock_hz);
  wait_budget_seconds_ += load_was_long_ ? kLongestRestSeconds : kSpareForEachRow;

  // The driver keeps reporting the power cap for a while after the clock has recovered.
  if (is_at_rest(timing.clock_hz) && timing.clock_hz > (1 - kClockStep) * rated_hz_) {
    std::erase(timing.throttle_reasons, throttle::kPowerCap);
    if (timing.throttle_reasons.empty()) timing.throttled_samples = 0;
  }
}

}  // namespace gpubench
