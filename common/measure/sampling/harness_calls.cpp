// Times calls that the harness cannot repeat inside one launch, by tracing what each one runs.
#include <algorithm>
#include <chrono>
#include <cmath>

#include "common/measure/sampling/batches.hpp"
#include "common/measure/sampling/harness.hpp"

namespace gpubench {
namespace {

constexpr int kFewestCalls = 3;
constexpr int kMostFirstCalls = 25;
constexpr int kMostCallsInBatch = 400;
/// Starting and ending a trace has a cost, which a batch of this length makes small.
constexpr double kCallBatchSeconds = 4e-3;

template <class Work>
double host_seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Whether the median is known to 0.3%, or to half a tick of the GPU's timer. Its standard error is
/// about the interquartile range over the root of the count.
bool has_settled(const Summary& seconds) {
  const double error = seconds.spread * seconds.median / std::sqrt(seconds.count);
  return seconds.count >= kFewestCalls && error <= std::max(3e-3 * seconds.median, 16e-9);
}

}  // namespace

void Harness::reset_alone(const std::function<void()>& reset) {
  if (!reset) return;
  stopwatch_.wait();
  reset();
  stopwatch_.wait();
}

void Harness::call_untimed(const Call& call, const std::function<void()>& reset) {
  stopwatch_.wait();
  reset_alone(reset);
  call({});
  stopwatch_.wait();
}

double Harness::time_on_host(const Call& call, const Untimed& untimed, int count) {
  std::vector<double> seconds;
  for (int i = 0; i < count; ++i) {
    reset_alone(untimed.reset);
    seconds.push_back(host_seconds_of([&] { call({}); }));
  }
  stopwatch_.wait();
  total_repeats_ += count;
  return summarize(seconds).median;
}

Timing Harness::measure_calls(const Call& call, Cache cache, const Untimed& untimed) {
  const auto prepare = [&] {
    if (settings_.stop_requested()) throw Interrupted();
    if (untimed.poison) untimed.poison();
    reset_alone(untimed.reset);
    if (cache == Cache::cold) stopwatch_.empty_cache();
  };
  const Launch launch = each_repeat(call);
  stopwatch_.wait();
  prepare();
  stopwatch_.wait();
  // The first call may compile or load its kernels.
  stopwatch_.run(launch, 1, label_);
  total_repeats_ = 1;
  Timing timing{.repeats = 1, .total_repeats = 1, .was_reset = true};
  if (settings_.profile) return timing;

  // The host's time is taken without the tracer, which slows each launch.
  CallTimes& times = timing.calls.emplace();
  double sample_seconds =
      host_seconds_of([&] { times.host_seconds = time_on_host(call, untimed, 1); });
  const auto calls_in = [&](double seconds) {
    return static_cast<int>(std::min<double>(seconds / sample_seconds, kMostCallsInBatch));
  };
  if (const int count = calls_in(kCallBatchSeconds / 2); count > 0)
    times.host_seconds = time_on_host(call, untimed, std::min(count, kMostFirstCalls));
  if (settings_.counters) {
    timing.counted = count(launch, 1, {.reset = [&] {
                             prepare();
                             stopwatch_.wait();
                           }});
  }

  std::vector<Batch> batches;
  std::vector<Activities> calls;
  double spent = 0;
  do {
    // Each further batch doubles the samples, as far as the time allows.
    const int wanted = std::max({std::min(calls_in(kCallBatchSeconds), kMostFirstCalls),
                                 kFewestCalls, static_cast<int>(calls.size())});
    const int count = std::clamp(calls_in(settings_.max_seconds - spent), 1, wanted);
    TracedBatch traced = stopwatch_.trace(call, count, prepare);
    total_repeats_ += count;
    Batch& batch = batches.emplace_back(Batch{{}, traced.host_seconds, traced.throttle_reasons});
    for (const Activity& each : traced.trace.between) times.untimed_kernels.insert(each.name);
    for (Activities& each : traced.trace.calls) {
      times.had_idle_call = times.had_idle_call || each.empty();
      batch.samples.push_back({busy_seconds(each), traced.clock_hz});
      calls.push_back(std::move(each));
    }
    if (times.had_idle_call) return timing;
    check_against_host(batch);
    spent += batch.host_seconds;
    sample_seconds = batch.host_seconds / count;
  } while (!has_settled(summarize_seconds(batches, 1)) && spent < settings_.max_seconds);
  describe_samples(batches, timing);
  times.kernels = kernel_times(calls);
  timing.total_repeats = total_repeats_;
  return timing;
}

}  // namespace gpubench
