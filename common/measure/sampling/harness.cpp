#include "common/measure/sampling/harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/errors.hpp"
#include "common/measure/sampling/batches.hpp"

namespace gpubench {
namespace {

constexpr int kFewestSamples = 3;
constexpr int kBatchSamples = 5;
constexpr Sampling kTrialSampling{.sample_seconds = 1e-3};
constexpr double kSettledSpread = 0.003;
/// Two slow first samples make five spread this widely. Among ten they lie outside the quartiles.
constexpr double kWideSpread = 0.05;
constexpr std::int64_t kMostRepeats = std::int64_t{1} << 30;

/// With few samples, the whole range must be narrow. With more, only the interquartile range must.
bool is_steady(const Summary& seconds) {
  if (seconds.count >= kBatchSamples) return seconds.spread <= kSettledSpread;
  return seconds.count >= kFewestSamples &&
         seconds.max - seconds.min <= kSettledSpread * seconds.median;
}

}  // namespace

void Harness::describe_samples(std::span<const Batch> batches, Timing& timing) {
  const Batch all = joined(batches);
  timing.seconds = summarize_seconds(batches, timing.repeats);
  timing.throttle_reasons = all.throttle_reasons;
  for (const Batch& batch : batches) {
    if (!batch.throttle_reasons.empty()) timing.throttled_samples += std::ssize(batch.samples);
  }
  std::vector<double> clocks;
  for (const Sample& sample : all.samples) {
    if (sample.clock_hz) clocks.push_back(*sample.clock_hz);
  }
  if (!clocks.empty()) timing.clock_hz = summarize(clocks).median;
}

Harness::Harness(Stopwatch& stopwatch, Settings settings, std::string label, Claim claim,
                 bool is_power_limited)
    : stopwatch_(stopwatch),
      settings_(std::move(settings)),
      label_(std::move(label)),
      claim_(claim),
      is_power_limited_(is_power_limited) {}

Batch Harness::take(const Launch& launch, std::int64_t repeats, int count, const Untimed& untimed) {
  if (settings_.stop_requested()) throw Interrupted();
  Batch batch = stopwatch_.time(launch, repeats, count, untimed);
  total_repeats_ += (untimed.reset ? 0 : warmup_repeats(repeats)) + count * repeats;
  check_against_host(batch);
  latest_repeat_seconds_ = total_seconds(batch) / static_cast<double>(count * repeats);
  return batch;
}

std::int64_t Harness::size_sample(const Launch& launch, Sampling sampling) {
  // Scaling up from a much shorter trial would count its fixed cost as work.
  constexpr double kMaxScaleUp = 8;
  auto repeats = static_cast<double>(sampling.first_repeats);
  while (repeats < kMostRepeats) {
    const Batch trial = take(launch, std::llround(repeats), 1);
    const double scale_up = sampling.sample_seconds / total_seconds(trial);
    if (scale_up <= kMaxScaleUp) {
      // The count is odd, because multiplying a checksum by an even number loses its top bits.
      return static_cast<std::int64_t>(std::ceil(repeats * scale_up)) | 1;
    }
    repeats = std::ceil(repeats * scale_up / (kMaxScaleUp / 2));
  }
  throw GpuError("the time does not grow with the work");
}

Counted Harness::count(const Launch& launch, std::int64_t sample_repeats, const Untimed& untimed) {
  const Launch tallied = [&](StreamRef stream, std::int64_t repeats) {
    if (untimed.reset) untimed.reset();
    if (repeats > 0) launch(stream, repeats);
    total_repeats_ += repeats;
  };
  // The launches are short, because some counters instrument the kernel and slow it many times
  // over. The first launch warms the caches. Subtracting the second from the third cancels the
  // kernel's prologue and epilogue, and any reset.
  const std::int64_t few = 1 + sample_repeats / 32;
  Counted counted;
  try {
    const Integers repeats = untimed.reset ? Integers{0, 0, 1} : Integers{few, few, 2 * few};
    const auto counts = stopwatch_.count(tallied, repeats, counters_for(claim_));
    for (const auto& [counter, once] : counts.at(1)) {
      if (!counts.back().contains(counter)) continue;
      counted.per_repeat[counter] =
          std::max(counts.back().at(counter) - once, 0.0) / static_cast<double>(few);
    }
  } catch (const CannotRun& cause) {
    counted.skip_reason = cause.what();
  }
  return counted;
}

std::vector<Batch> Harness::sample_until_steady(const Launch& launch, std::int64_t repeats,
                                                Sampling sampling, const Untimed& untimed) {
  std::vector<Batch> batches;
  Summary seconds;
  double spent = 0;
  do {
    const double sample_seconds = latest_repeat_seconds_ * static_cast<double>(repeats);
    const double affordable = std::ceil((settings_.max_seconds - spent) / sample_seconds);
    const std::int64_t wanted = seconds.count < kFewestSamples
                                    ? kFewestSamples - seconds.count
                                    : kBatchSamples - seconds.count % kBatchSamples;
    const int count =
        static_cast<int>(std::clamp<double>(affordable, 1, static_cast<double>(wanted)));
    spent += batches.emplace_back(take(launch, repeats, count, untimed)).host_seconds;
    seconds = summarize_seconds(batches, repeats);
  } while (!is_steady(seconds) && spent < settings_.max_seconds &&
           seconds.count < sampling.most_samples * (seconds.spread > kWideSpread ? 2 : 1));
  return batches;
}

// Hopper applies its power limit to the mean over about a second: it exceeds the limit for 0.8 s,
// slows by a seventh, and repeats. Only the mean over a whole period is the sustained rate.
std::vector<Batch> Harness::sample_whole_periods(const Launch& launch, Timing& timing,
                                                 const Untimed& untimed) {
  constexpr double kBurstSeconds = 0.025;
  constexpr double kOnsetSeconds = 0.09;
  constexpr double kPeriodSeconds = 1;
  const auto run_for = [&](double seconds) {
    std::vector<Batch> batches;
    for (double spent = 0; spent < seconds - kBurstSeconds / 2;) {
      const double fitting =
          std::round(kBurstSeconds / latest_repeat_seconds_ / static_cast<double>(timing.repeats));
      batches.push_back(take(launch, timing.repeats,
                             static_cast<int>(std::clamp<double>(fitting, 1, kBatchSamples)),
                             untimed));
      spent += batches.back().host_seconds;
    }
    return batches;
  };
  const std::vector<Batch> onset = run_for(kOnsetSeconds);
  timing.burst_seconds = summarize_seconds(std::span(onset).first(1), timing.repeats).median;

  std::vector<Batch> periods;
  do {
    std::vector<Batch> batches = run_for(kPeriodSeconds);
    // Keep the onset's throttle reasons, because a weak power supply shows when the load starts.
    batches.push_back({.throttle_reasons = joined(onset).throttle_reasons});
    const Batch period = joined(batches);
    timing.launches_per_sample = std::ssize(period.samples);
    periods.push_back({{mean_of(period)}, period.host_seconds, period.throttle_reasons});
  } while (static_cast<double>(periods.size() + 1) * kPeriodSeconds <= settings_.max_seconds);
  return periods;
}

Timing Harness::measure(const Launch& launch, Sampling sampling, const Untimed& untimed) {
  if (untimed.poison) untimed.poison();
  if (untimed.reset) untimed.reset();
  stopwatch_.run(launch, sampling.first_repeats, label_);
  total_repeats_ = sampling.first_repeats;
  if (settings_.profile)
    return {.repeats = sampling.first_repeats, .total_repeats = total_repeats_};

  Timing timing{.repeats = untimed.reset ? 1 : size_sample(launch, sampling),
                .was_reset = untimed.reset != nullptr};
  // With a reset there was no trial launch, so assume a long repeat and take one sample first.
  if (untimed.reset) latest_repeat_seconds_ = settings_.max_seconds;
  describe_samples(is_power_limited_
                       ? sample_whole_periods(launch, timing, untimed)
                       : sample_until_steady(launch, timing.repeats, sampling, untimed),
                   timing);
  if (settings_.energy && !untimed.reset) {
    const SustainedRun run = stopwatch_.sustain(launch, timing.repeats, kEnergySeconds);
    total_repeats_ += run.launches * timing.repeats;
    timing.energy = energy_of(run, timing.repeats);
  }
  if (settings_.counters) timing.counted = count(launch, timing.repeats, untimed);
  // The energy and counter passes are untimed, so a timed launch must write the checked output.
  if (settings_.energy || settings_.counters) take(launch, timing.repeats, 1, untimed);
  timing.total_repeats = total_repeats_;
  return timing;
}

void Harness::require_time(double seconds) const {
  constexpr double kOverrun = 4;
  if (seconds <= kOverrun * settings_.max_seconds) return;
  throw TooLong(fmt::format("one repeat would take about {:.3g} s; --max-time {:.0f}s allows that",
                            seconds, std::ceil(2 * seconds / kOverrun)),
                seconds);
}

double Harness::best_trial(const Launch& launch, std::int64_t repeats, const Untimed& untimed) {
  constexpr int kTrials = 2;
  const Batch batch = take(launch, repeats, kTrials, untimed);
  return std::ranges::min(batch.samples, {}, &Sample::seconds).seconds /
         static_cast<double>(repeats);
}

std::size_t Harness::fastest(std::span<const Launch> candidates, const Untimed& untimed) {
  if (settings_.profile || candidates.size() == 1) return 0;
  if (!untimed.reset) stopwatch_.run(candidates.front(), 1, label_);
  const std::int64_t repeats = untimed.reset ? 1 : size_sample(candidates.front(), kTrialSampling);
  std::vector<double> seconds;
  for (const Launch& candidate : candidates)
    seconds.push_back(best_trial(candidate, repeats, untimed));
  return std::ranges::min_element(seconds) - seconds.begin();
}

double Harness::quick_seconds(const Launch& launch) {
  return best_trial(launch, size_sample(launch, kTrialSampling), {});
}

std::optional<double> Harness::warm_up_clock() {
  constexpr double kLongestWaitSeconds = 0.5;
  constexpr double kRise = 1.002;
  if (settings_.profile) return std::nullopt;
  const Launch busy = stopwatch_.busy_work();
  const std::int64_t repeats = size_sample(busy, {.sample_seconds = 4e-3});
  double highest_hz = 0;
  for (double spent = 0; spent < kLongestWaitSeconds;) {
    const Batch batch = take(busy, repeats, kBatchSamples);
    const double clock_hz = batch.samples.back().clock_hz.value_or(0);
    if (clock_hz <= kRise * highest_hz) break;
    highest_hz = clock_hz;
    spent += batch.host_seconds;
  }
  return highest_hz > 0 ? std::optional(highest_hz) : std::nullopt;
}

void Harness::watch_clock(const std::function<bool(const Batch&)>& goes_on) {
  const Launch busy = stopwatch_.busy_work();
  const std::int64_t repeats = size_sample(busy, kTrialSampling);
  while (goes_on(take(busy, repeats, kBatchSamples))) {
  }
}

std::optional<double> Harness::idle_watts() {
  const auto energy =
      energy_of(stopwatch_.sustain([](StreamRef, std::int64_t) {}, 1, kEnergySeconds), 1);
  if (!energy) return std::nullopt;
  return energy->watts();
}

}  // namespace gpubench
