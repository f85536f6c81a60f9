#include <cmath>

#include "common/measure/sampling/clock.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

Timing measure(const FakeGpu& gpu, const Settings& settings = {}) {
  FakeStopwatch stopwatch(gpu);
  return Harness(stopwatch, settings, "").measure([](StreamRef, std::int64_t) {});
}

TEST(Statistics, OneOutlierMovesNeitherMedianNorSpread) {
  const Summary summary = summarize({101, 5000, 99, 100, 98});
  EXPECT_EQ(summary.median, 100);
  EXPECT_EQ(summary.min, 98);
  EXPECT_EQ(summary.max, 5000);
  EXPECT_DOUBLE_EQ(summary.spread, 0.02);
  EXPECT_EQ(summarize({1, 2}).median, 1.5);
}

TEST(Clock, MatchesStampsBySm) {
  const std::vector<ClockStamp> before{{0, 1000, 0}, {1, 9'000'000, 0}, {2, 5, 0}};
  const std::vector<ClockStamp> after{{1, 9'003'000, 1000}, {0, 2000, 1000}, {7, 1, 1000}};
  EXPECT_DOUBLE_EQ(mean_clock_hz(before, after, 1e9).value(), 2e9);
  EXPECT_EQ(mean_clock_hz(before, before, 1e9), std::nullopt);
}

TEST(Clock, ANarrowCounterIsReadOnTheSpotAndMayWrap) {
  EXPECT_EQ(cycles_between(0xffff0, 0x00010, 20), 0x20U);
  EXPECT_EQ(cycles_between(5, 1ULL << 40, 64), (1ULL << 40) - 5);
  // 5 ms at 2.5 GHz wrap a 20-bit counter 11 times, so its two ends say nothing.
  const std::vector<ClockStamp> before{{0, 1000, 0, 24}};
  const std::vector<ClockStamp> after{{0, (1000 + 12'500'000) % (1 << 20), 500'000, 25}};
  EXPECT_DOUBLE_EQ(mean_clock_hz(before, after, 100e6).value(), 2.5e9);
}

TEST(Harness, ASlowStartDoesNotMakeAShortRowUnsteady) {
  FakeStopwatch stopwatch({.seconds = [](std::int64_t repeats, int sample) {
    return (sample < 3 ? 2.4e-3 : 2e-3) * static_cast<double>(repeats);
  }});
  const Timing timing =
      Harness(stopwatch, {}, "row").measure([](StreamRef, std::int64_t) {}, {.most_samples = 5});
  EXPECT_EQ(timing.seconds.value().count, 10);
  EXPECT_EQ(timing.seconds.value().spread, 0);
}

TEST(Harness, SamplesLastMillisecondsWhateverTheKernel) {
  for (const double each : {1e-9, 3e-7, 1e-4, 0.7e-3, 0.05}) {
    constexpr double kLaunchCost = 5e-6;
    const Timing timing = measure({.seconds = [&](std::int64_t repeats, int) {
      return kLaunchCost + each * static_cast<double>(repeats);
    }});
    EXPECT_GT(each * static_cast<double>(timing.repeats), 1.9e-3);
    EXPECT_NEAR(timing.seconds.value().median / each, 1, 0.003);
    EXPECT_EQ(timing.repeats % 2, 1);
  }
}

TEST(Harness, StopsEarlyWhenSteadyAndOnTimeWhenNoisy) {
  EXPECT_EQ(measure({}).seconds.value().count, 3);
  const FakeGpu one_outlier{
      .seconds = [](std::int64_t, int sample) { return sample == 1 ? 2.01e-3 : 2e-3; }};
  EXPECT_EQ(measure(one_outlier).seconds.value().count, 5);
  const FakeGpu noisy{
      .seconds = [](std::int64_t, int sample) { return 2e-3 + 1e-4 * (sample % 3); }};
  EXPECT_NEAR(measure(noisy, {.max_seconds = 0.1}).seconds.value().count, 44, 2);
  EXPECT_EQ(measure(noisy, {.max_seconds = 1e-9}).seconds.value().count, 1);
}

TEST(Harness, ImpossibleTimesAreErrors) {
  const auto error = [](const FakeGpu& gpu) {
    return error_message_of<GpuError>([&] { return measure(gpu); });
  };
  for (const double seconds : {0.0, -1.0, std::nan("")}) {
    EXPECT_THAT(error({.seconds = [=](std::int64_t, int) { return seconds; }}),
                HasSubstr("timer gave"));
  }
  EXPECT_THAT(error({.host_over_event_time = 0.5}), HasSubstr("the host saw"));
  EXPECT_THAT(error({.seconds = [](std::int64_t, int) { return 1e-6; }}),
              HasSubstr("does not grow"));
}

TEST(Harness, CountsEveryRepeatThatItAskedFor) {
  FakeStopwatch stopwatch;
  Harness harness(stopwatch, {}, "");
  std::int64_t repeats = 0;
  const std::vector<Launch> count{[&](StreamRef, std::int64_t more) { repeats += more; }};
  harness.fastest(count);
  repeats = 0;
  const Timing timing = harness.measure(count.front());
  EXPECT_EQ(timing.total_repeats, repeats);
}

TEST(Harness, PicksTheFastestCandidate) {
  double cost = 0;
  FakeStopwatch stopwatch({.seconds = [&](std::int64_t, int) { return cost; }});
  std::vector<Launch> candidates;
  for (const double each : {3e-3, 2e-3, 4e-3})
    candidates.emplace_back([&, each](auto, auto) { cost = each; });
  EXPECT_EQ(Harness(stopwatch, {}, "").fastest(candidates), 1U);
}

TEST(Harness, WaitsForTheClockToStopRising) {
  FakeStopwatch ramp(
      {.clock_hz = [](int sample) { return std::min(345e6 + 50e6 * sample, 1980e6); }});
  Harness(ramp, {}, "").warm_up_clock();
  EXPECT_GE(ramp.samples, 33);
  EXPECT_LE(ramp.samples, 45);
}

TEST(Harness, ProfilingLaunchesOnceInANamedRange) {
  FakeStopwatch stopwatch;
  Harness harness(stopwatch, {.profile = true}, "the/id");
  int launches = 0;
  const std::vector<Launch> candidates(2, [&](StreamRef, std::int64_t) { ++launches; });
  harness.warm_up_clock();
  EXPECT_FALSE(harness.measure(candidates.at(harness.fastest(candidates))).seconds);
  EXPECT_EQ(launches, 1);
  EXPECT_EQ(stopwatch.samples, 0);
  EXPECT_THAT(stopwatch.labels, ElementsAre("the/id"));
}

TEST(Harness, AResetComesBeforeEveryRepeatAndIsNeitherTimedNorCounted) {
  std::string order;
  FakeStopwatch stopwatch({.counts = [](std::int64_t repeats) {
    return Counts{{Counter::dram_bytes, 1000.0 + 7 * static_cast<double>(repeats)}};
  }});
  Harness harness(stopwatch, {.counters = true}, "test");
  const Timing timing = harness.measure(each_repeat([&](StreamRef) { order += 'w'; }), {},
                                        {.reset = [&] { order += 'r'; }});
  EXPECT_THAT(order, ::testing::MatchesRegex("(r+w)+"));
  EXPECT_EQ(timing.total_repeats, std::ranges::count(order, 'w'));
  EXPECT_EQ(timing.repeats, 1);
  EXPECT_GE(timing.seconds.value().count, 3);
  EXPECT_EQ(timing.counted.per_repeat.at(Counter::dram_bytes), 7);
}

TEST(Harness, OnlyTimedWorkFollowsTheLastPoisoning) {
  for (const Settings& settings :
       {Settings{}, Settings{.energy = true}, Settings{.counters = true}}) {
    FakeStopwatch stopwatch({.watts = 300, .counts = [](std::int64_t) { return Counts{}; }});
    int launches = 0;
    int samples_before = 0;
    const auto poison = [&] {
      launches = 0;
      samples_before = stopwatch.samples;
    };
    Harness(stopwatch, settings, "")
        .measure([&](StreamRef, std::int64_t) { ++launches; }, {}, {.poison = poison});
    EXPECT_GT(launches, 0);
    EXPECT_EQ(launches, stopwatch.samples - samples_before);
  }
}

TEST(Harness, ALongRepeatWithAResetIsSampledOnce) {
  FakeStopwatch stopwatch({.seconds = [](std::int64_t, int) { return 0.9; }});
  Harness harness(stopwatch, {}, "test");
  EXPECT_EQ(harness.measure([](StreamRef, std::int64_t) {}, {}, {.reset = [] {}}).total_repeats, 2);
}

}  // namespace
}  // namespace gpubench::testing
