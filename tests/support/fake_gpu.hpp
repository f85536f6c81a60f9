// A fake GPU whose timings the test chooses, and a benchmark to run on it.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "arch_tables/table.hpp"
#include "common/measure/benchmark.hpp"
#include "common/measure/plan.hpp"
#include "common/measure/sampling/backend.hpp"

namespace gpubench::testing {

inline Device card(const std::string& name) {
  static const Table kTable = Table::built_in();
  return kTable.describe_card(name);
}

inline std::vector<PlannedCase> plan(const Benchmark& benchmark, const Device& device,
                                     const AxisTexts& given = {}) {
  return Selection(benchmark, given).plan(device);
}

struct FakeGpu {
  /// Gives a sample's duration. `sample` counts all samples that the stopwatch has taken.
  std::function<double(std::int64_t repeats, int sample)> seconds = [](std::int64_t repeats, int) {
    return 1e-6 * static_cast<double>(repeats);
  };
  std::function<double(int sample)> clock_hz = [](int) { return 1980e6; };
  double host_over_event_time = 1.1;
  std::vector<std::string> throttle_reasons;
  double time_lost_to_others = 0;
  std::optional<double> watts;
  PciePath pcie;
  std::vector<SmTime> sm_times;
  std::function<Counts(std::int64_t repeats)> counts;
  /// What a traced call runs. By default it is one kernel of `seconds`.
  std::function<Activities(int sample)> activities;
  std::function<void()> on_empty_cache = [] {};
};

class FakeStopwatch : public Stopwatch {
 public:
  explicit FakeStopwatch(FakeGpu gpu = {}) : gpu_(std::move(gpu)) {}

  Batch time(const Launch& launch, std::int64_t repeats, int count,
             const Untimed& untimed) override {
    Batch batch{.throttle_reasons = gpu_.throttle_reasons};
    if (!untimed.reset) launch({}, warmup_repeats(repeats));
    if (untimed.poison) untimed.poison();
    for (int i = 0; i < count; ++i, ++samples) {
      if (untimed.reset) untimed.reset();
      launch({}, repeats);
      batch.samples.push_back({gpu_.seconds(repeats, samples), gpu_.clock_hz(samples)});
      batch.host_seconds += gpu_.host_over_event_time * batch.samples.back().seconds;
    }
    return batch;
  }

  TracedBatch trace(const Call& call, int count, const std::function<void()>& prepare) override {
    TracedBatch batch{.clock_hz = gpu_.clock_hz(samples),
                      .throttle_reasons = gpu_.throttle_reasons};
    for (int i = 0; i < count; ++i, ++samples) {
      prepare();
      call({});
      batch.trace.calls.push_back(gpu_.activities
                                      ? gpu_.activities(samples)
                                      : Activities{{"kernel", 0, gpu_.seconds(1, samples)}});
      batch.host_seconds +=
          50e-6 + gpu_.host_over_event_time * busy_seconds(batch.trace.calls.back());
    }
    return batch;
  }

  void empty_cache() override { gpu_.on_empty_cache(); }
  void wait() override {}

  void run(const Launch& launch, std::int64_t repeats, const std::string& label) override {
    labels.push_back(label);
    launch({}, repeats);
  }

  SustainedRun sustain(const Launch& launch, std::int64_t repeats, double seconds) override {
    if (!gpu_.watts) return {};
    launch({}, repeats);
    SustainedRun run{std::llround(seconds / gpu_.seconds(repeats, samples)), seconds};
    for (int millisecond = 0; millisecond < 1e3 * seconds; ++millisecond) {
      run.readings.push_back(
          {millisecond / 1e3, *gpu_.watts * std::floor(millisecond / 100.0) / 10});
    }
    return run;
  }

  std::vector<Counts> count(const Launch& launch, const Integers& repeats,
                            const std::vector<Counter>& /*counters*/) override {
    std::vector<Counts> counts;
    for (const std::int64_t each : repeats) {
      launch({}, each);
      counts.push_back(gpu_.counts(each));
    }
    return counts;
  }

  PcieLink link() override { return gpu_.pcie.link; }
  PciePath pcie_path() override { return gpu_.pcie; }
  std::vector<SmTime> time_each_sm() override { return gpu_.sm_times; }
  double time_lost_to_others() override { return gpu_.time_lost_to_others; }

  [[nodiscard]] Launch busy_work() const override {
    return [](StreamRef, std::int64_t) {};
  }

  int samples = 0;
  std::vector<std::string> labels;

 private:
  FakeGpu gpu_;
};

struct FakeBackend : Backend {
  explicit FakeBackend(FakeGpu gpu = {}) : gpu(std::move(gpu)) {}

  FakeGpu gpu;
  std::vector<Properties> devices{card("h100-sxm").reported};
  Condition state;
  std::function<void(int)> on_open = [](int) {};

  [[nodiscard]] std::string name() const override { return "cuda"; }
  int device_count() override { return static_cast<int>(devices.size()); }
  Properties properties(int index) override { return devices.at(index); }
  Condition condition(int /*index*/) override { return state; }
  std::unique_ptr<Stopwatch> open(int index) override {
    on_open(index);
    return std::make_unique<FakeStopwatch>(gpu);
  }
};

/// Rows `fake/n=1` to `n=3`, at half of the shared-memory peak on a default FakeGpu. `verdict`
/// gives each row's check, and may throw.
inline Benchmark fake_benchmark(const std::function<Check(std::int64_t n)>& verdict = [](auto) {
  return check_one("a number", 7, 7);
}) {
  return {
      .name = "fake",
      .summary = "For tests",
      .axes = {{.name = "n", .help = "Row", .kind = Axis::Kind::index, .defaults = "1..3"}},
      .plan = [verdict](const Device& device, const Fields& params) -> Case {
        return {.work = 132 * 64 * 1980.0,
                .limit = shared_limit(device, {Direction::load}, 32),
                .claim = {.counter = Counter::shared_bytes, .wavefronts_per_request = 1},
                .run = [verdict, n = params.integer("n")](Harness& harness) {
                  const Timing timing = harness.measure([](StreamRef, std::int64_t) {});
                  Outcome outcome(timing, verdict(n));
                  outcome.metrics = {{"bytes_per_clock_per_sm", 64.5}};
                  return outcome;
                }};
      },
      .description = {.metrics = {{"bytes_per_clock_per_sm", "B/clk/SM", Notation::one_decimal}}}};
}

}  // namespace gpubench::testing
