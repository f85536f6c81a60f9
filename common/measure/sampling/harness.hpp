// The sampling loop. A case hands it a launch, and gets back how long one repeat takes.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/base/errors.hpp"
#include "common/measure/sampling/backend.hpp"
#include "common/measure/sampling/energy.hpp"
#include "common/measure/sampling/statistics.hpp"

namespace gpubench {

struct Settings {
  std::int64_t seed = 1;
  double max_seconds = 0.25;  ///< Sampling time allowed for each case.
  bool profile = false;       ///< Launch once and do not time.
  bool energy = false;
  bool counters = false;
  std::function<bool()> stop_requested = [] { return false; };
};

/// Thrown out of a case when a stop has been requested.
struct Interrupted : std::exception {};

/// Thrown when one repeat would take `seconds`, far more than the case's time limit.
struct TooLong : CannotRun {
  TooLong(const std::string& reason, double seconds) : CannotRun(reason), seconds(seconds) {}

  double seconds;
};

struct Sampling {
  /// A sample's target length, which makes the microseconds of launch overhead negligible.
  double sample_seconds = 2e-3;
  /// The repeats of the first trial launch, and of the single launch under a profiler.
  std::int64_t first_repeats = 1;
  /// Lower this for host-bound work, whose times never become as steady as a kernel's.
  std::int64_t most_samples = 1'000'000;
};

/// What `measure_calls` finds besides the time.
struct CallTimes {
  double host_seconds = 0;  ///< From the start of a call until it returns.
  std::vector<KernelTime> kernels;
  std::set<std::string> untimed_kernels;  ///< Those that ran between the calls.
  bool had_idle_call = false;             ///< A call ran nothing on the GPU, so there is no time.
};

struct Timing {
  std::int64_t repeats = 0;  ///< The repeats in each timed launch, including the last launch.
  std::int64_t launches_per_sample = 1;
  /// Summed over all launches, for checking output that accumulates.
  std::int64_t total_repeats = 0;
  std::optional<Summary> seconds;       ///< For one repeat. Empty under a profiler.
  std::optional<double> burst_seconds;  ///< One repeat, before the power limit took effect.
  std::optional<double> clock_hz;
  std::int64_t throttled_samples = 0;
  std::vector<std::string> throttle_reasons;
  bool was_reset = false;
  std::optional<Energy> energy;
  Counted counted;
  std::optional<CallTimes> calls;

  /// SM cycles for one repeat.
  [[nodiscard]] std::optional<double> cycles() const {
    if (!seconds || !clock_hz) return std::nullopt;
    return seconds->median * *clock_hz;
  }
};

class Harness {
 public:
  /// With `is_power_limited`, `measure` gives the sustained rate under the power limit.
  Harness(Stopwatch& stopwatch, Settings settings, std::string label, Claim claim = {},
          bool is_power_limited = false);

  [[nodiscard]] std::uint64_t seed() const { return settings_.seed; }

  /// Samples until the spread is small or the case's time is up. With a reset, each sample is one
  /// repeat. The last launch is always a timed one.
  Timing measure(const Launch& launch, Sampling sampling = {}, const Untimed& untimed = {});

  /// Times single calls by tracing them. A call's time is that in which the GPU ran at least one of
  /// its kernels or copies, in any stream. Each call follows a poison, then a reset.
  Timing measure_calls(const Call& call, Cache cache, const Untimed& untimed = {});

  /// Runs `reset`, if there is one, and then `call`, and waits for each.
  void call_untimed(const Call& call, const std::function<void()>& reset);

  /// Throws TooLong if one repeat of `seconds` is far more than the case has for its samples.
  void require_time(double seconds) const;

  /// The index of the candidate whose repeat is shortest. Under a profiler, the first.
  std::size_t fastest(std::span<const Launch> candidates, const Untimed& untimed = {});

  /// The time of one repeat, from a few short samples, for a part of a case.
  double quick_seconds(const Launch& launch);

  /// Loads the GPU lightly until its clock has stopped rising, and returns that clock.
  std::optional<double> warm_up_clock();

  /// Loads the GPU lightly, a few milliseconds at a time, for as long as `goes_on` says so.
  void watch_clock(const std::function<bool(const Batch&)>& goes_on);

  /// Measures the idle power. Empty if the GPU has no energy counter.
  std::optional<double> idle_watts();

  [[nodiscard]] PcieLink link() const { return stopwatch_.link(); }

 private:
  Batch take(const Launch& launch, std::int64_t repeats, int count, const Untimed& untimed = {});
  /// Finds how many repeats make a sample last `sampling.sample_seconds`.
  std::int64_t size_sample(const Launch& launch, Sampling sampling);
  std::vector<Batch> sample_until_steady(const Launch& launch, std::int64_t repeats,
                                         Sampling sampling, const Untimed& untimed);
  std::vector<Batch> sample_whole_periods(const Launch& launch, Timing& timing,
                                          const Untimed& untimed);
  /// The caller's streams need not be ordered with the harness's, so this waits before and after.
  void reset_alone(const std::function<void()>& reset);
  double time_on_host(const Call& call, const Untimed& untimed, int count);
  static void describe_samples(std::span<const Batch> batches, Timing& timing);
  double best_trial(const Launch& launch, std::int64_t repeats, const Untimed& untimed);
  Counted count(const Launch& launch, std::int64_t sample_repeats, const Untimed& untimed);

  Stopwatch& stopwatch_;
  Settings settings_;
  std::string label_;
  Claim claim_;
  bool is_power_limited_;
  std::int64_t total_repeats_ = 0;
  double latest_repeat_seconds_ = 0;
};

}  // namespace gpubench
