#include "common/measure/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

/// A result may exceed its peak by this factor because of the GPU timers' resolution.
constexpr double kPeakTolerance = 1.003;
/// A reference is the best rate that was measured, and another kernel may do somewhat better.
constexpr double kReferenceTolerance = 1.15;
constexpr double kNoisySpread = 0.02;
constexpr double kLowClock = 0.98;

void conclude(Result& result, Status status, std::string reason) {
  result.status = status;
  result.reason = std::move(reason);
}

std::string describe_failure(const Device& device, const Check& check) {
  if (check.values == 0) return "the check compared nothing";
  if (!check.first_mismatch) {
    if (check.values == 1) return "this check failed: " + check.method;
    return fmt::format("this check failed for {} of {} values: {}", check.mismatches, check.values,
                       check.method);
  }
  const auto& [index, expected, actual] = *check.first_mismatch;
  return fmt::format("device {} ({}): {} of {} values are wrong; at index {}, expected {}, got {}",
                     device.index, device.reported.name, check.mismatches, check.values, index,
                     expected.value_or(NAN), actual.value_or(NAN));
}

Stats stats_of(double work, const std::string& unit, const Timing& timing, const Summary& seconds) {
  const auto in_unit = [&](double time) { return is_time(unit) ? time / work : work / time; };
  return {.median = in_unit(seconds.median),
          .min = std::min(in_unit(seconds.min), in_unit(seconds.max)),
          .max = std::max(in_unit(seconds.min), in_unit(seconds.max)),
          .spread = seconds.spread,
          .count = seconds.count,
          .sample_seconds =
              seconds.median * static_cast<double>(timing.repeats * timing.launches_per_sample),
          .throttled = timing.throttled_samples,
          .throttle_reasons = timing.throttle_reasons};
}

void add_warnings(const Device& device, const Stats& stats, Result& result) {
  if (stats.throttled > 0) result.warnings.push_back("throttled: " + join(stats.throttle_reasons));
  if (stats.spread > kNoisySpread) {
    result.warnings.push_back(
        fmt::format("noisy: samples spread by over {:.0f}%", 100 * kNoisySpread));
  }
  const auto rated_hz = static_cast<double>(device.reported.clock_hz);
  if (result.clock_hz && *result.clock_hz < kLowClock * rated_hz) {
    result.warnings.push_back(
        fmt::format("the SM clock was below the rated {:.0f} MHz", rated_hz / 1e6));
  }
}

void add_call_times(const CallTimes& calls, double seconds, Result& result) {
  // A traced kernel's duration differs by this much from one process to the next.
  constexpr double kTraceJitterSeconds = 0.1e-6;
  // A call that waits for its kernels takes the host a little longer than they do.
  constexpr double kHostBound = 1.1;
  if (!is_time(result.unit)) result.metrics.set("call_seconds", seconds);
  result.metrics.set("host_seconds", calls.host_seconds);
  result.kernels = calls.kernels;
  result.variability = result.variability.value_or(0) + kTraceJitterSeconds / seconds;
  if (calls.host_seconds > kHostBound * seconds) {
    result.warnings.emplace_back(
        "a call takes the host longer than the GPU, so the host would bound a loop of them");
  }
}

void judge(const Device& device, const Case& body, const Outcome& outcome, Result& result) {
  const Timing& timing = outcome.timing;
  result.check = timing.calls && timing.calls->had_idle_call
                     ? Check{"each call runs a kernel or a copy on the GPU", 1, 1}
                     : outcome.check;
  if (!result.check->passed()) {
    conclude(result, Status::failed, describe_failure(device, *result.check));
    return;
  }
  const double work = outcome.work.value_or(body.work);
  result.status = outcome.unchecked ? Status::unchecked : Status::passed;
  result.reason = outcome.unchecked;
  result.work_per_sample = work * static_cast<double>(timing.repeats * timing.launches_per_sample);
  result.metrics.update(outcome.metrics);
  result.warnings.insert(result.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
  if (!timing.seconds) {
    result.reason = "launched once for a profiler, and not timed";
    return;
  }

  const Stats stats = stats_of(work, body.unit, timing, *timing.seconds);
  result.stats = stats;
  result.value = stats.median;
  result.clock_hz = timing.clock_hz;
  if (timing.burst_seconds) result.metrics.set("burst", work / *timing.burst_seconds);
  result.peak = outcome.limit.value_or(body.limit).at(timing.clock_hz);
  if (body.higher_roof && result.peak.value && stats.median > *result.peak.value) {
    const Peak higher = body.higher_roof->limit.at(timing.clock_hz);
    if (higher.value != result.peak.value)
      result.warnings.emplace_back("above DRAM's roof, so the peak allows for the cache's help");
    result.peak = higher;
    result.metrics.update(body.higher_roof->metrics);
  }
  if (result.peak.value) result.fraction_of_peak = stats.median / *result.peak.value;
  add_warnings(device, stats, result);
  if (timing.calls) add_call_times(*timing.calls, timing.seconds->median, result);

  if (outcome.doubt) conclude(result, Status::suspect, *outcome.doubt);
  if (result.peak.basis == Basis::theoretical && result.fraction_of_peak > kPeakTolerance) {
    conclude(result, Status::suspect,
             "above the theoretical peak: the figure or the peak is wrong");
  }
  if (result.peak.basis == Basis::reference && result.fraction_of_peak > kReferenceTolerance)
    conclude(result, Status::suspect, "far above the best rate that this card has reached");
}

/// Time slicing with another process lowers a result without making it noisy. The test takes some
/// milliseconds, so it is skipped for a row near its peak, which cannot have been affected.
void look_for_other_processes(Stopwatch& stopwatch, Result& result) {
  constexpr double kNearPeak = 0.8;
  if (!result.value || result.fraction_of_peak > kNearPeak) return;
  if (is_shared_with_others(stopwatch)) {
    conclude(result, Status::suspect, "another process was using the GPU");
  }
}

}  // namespace

bool is_shared_with_others(Stopwatch& stopwatch) {
  constexpr double kMostLost = 0.15;
  return stopwatch.time_lost_to_others() > kMostLost;
}

Result planned_result(const Device& device, const PlannedCase& planned) {
  return {.id = planned.id,
          .device = device.index,
          .benchmark = planned.benchmark,
          .params = planned.params,
          .status = planned.body.skip_reason ? Status::skipped : Status::planned,
          .reason = planned.body.skip_reason,
          .unit = planned.body.unit,
          .peak = planned.body.limit.at(std::nullopt),
          .variability = planned.body.variability,
          .limited_by = planned.body.limited_by,
          .metrics = planned.body.metrics,
          .warnings = planned.body.warnings,
          .description = planned.description};
}

std::vector<Result> run_cases(const Device& device, std::span<const PlannedCase> cases,
                              Backend& backend, const Settings& settings, const OnStart& on_start) {
  ClockKeeper clock(device);
  return run_cases(device, cases, backend, settings, on_start, clock);
}

std::vector<Result> run_cases(const Device& device, std::span<const PlannedCase> cases,
                              Backend& backend, const Settings& settings, const OnStart& on_start,
                              ClockKeeper& clock) {
  std::vector<Result> results;
  std::unique_ptr<Stopwatch> stopwatch;
  std::optional<double> idle_watts;
  for (const PlannedCase& planned : cases) {
    if (on_start) on_start(planned, results);
    Result& result = results.emplace_back(planned_result(device, planned));
    if (planned.body.skip_reason) continue;
    try {
      if (settings.stop_requested()) throw Interrupted();
      const bool is_first = stopwatch == nullptr;
      if (is_first) stopwatch = backend.open(device.index);
      const bool is_power_limited = planned.body.limited_by == LimitedBy::power;
      Harness harness(*stopwatch, settings, planned.id, planned.body.claim, is_power_limited);
      if (is_first && settings.energy) idle_watts = harness.idle_watts();
      Result judged = result;
      const Outcome outcome = clock.run_row(harness, planned.body);
      judge(device, planned.body, outcome, judged);
      const double work = outcome.work.value_or(planned.body.work);
      if (settings.energy && judged.value) {
        judged.metrics.update(
            energy_metrics(outcome.timing.energy, idle_watts, work, planned.body.unit));
        if (outcome.timing.was_reset)
          judged.metrics.set("energy_reason", "no energy: an untimed reset runs between repeats");
      }
      if (settings.counters && judged.value) {
        if (const auto doubt =
                audit(planned.body.claim, work, outcome.timing.counted, judged.metrics))
          conclude(judged, Status::suspect, *doubt);
      }
      look_for_other_processes(*stopwatch, judged);
      result = std::move(judged);
    } catch (const Interrupted&) {
      conclude(result, Status::skipped, "the run was interrupted");
    } catch (const TooLong& estimate) {
      conclude(result, Status::skipped, estimate.what());
      result.metrics.set("estimate", planned.body.work / estimate.seconds);
    } catch (const CannotRun& cause) {
      conclude(result, Status::skipped, cause.what());
    } catch (const std::bad_alloc&) {
      // Neither bad_alloc nor bad input is a GPU fault. `on_start` already has the finished rows.
      throw;
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      conclude(result, Status::error,
               fmt::format("device {} ({}): {}", device.index, device.reported.name, error.what()));
    }
  }
  return results;
}

}  // namespace gpubench
