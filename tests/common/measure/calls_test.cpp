#include <gmock/gmock.h>

#include <random>

#include "common/measure/runner.hpp"
#include "common/measure/work.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;

constexpr double kMebibyte = 1 << 20;

Activities marked(Activities trace) {
  for (const double start : {0, 100, 200, 300}) trace.push_back({"the marker", start, start + 2});
  return trace;
}

Result traced_row(const Work& work, const FakeGpu& gpu) {
  const Device device = card("h100-sxm");
  PlannedCase planned{.body = case_of(device, work)};
  planned.body.run = [&](Harness& harness) {
    return Outcome(harness.measure_calls([](StreamRef) {}, work.cache), check_one("one", 1, 1));
  };
  FakeBackend backend(gpu);
  return run_cases(device, {&planned, 1}, backend, {}).front();
}

Result row_at(double bytes_per_second, const Work& work) {
  const double seconds = work.bytes.value() / bytes_per_second;
  return traced_row(work, {.activities = [=](int) { return Activities{{"a", 0, seconds}}; }});
}

TEST(Trace, GivesEachCallWhatRanBetweenItsMarkersInSeconds) {
  const auto [calls, between] = split_into_calls(
      marked({{"b", 210, 240}, {"untimed", 110, 190}, {"a", 10, 70}}), "marker", 2, 100e-6);
  ASSERT_EQ(calls.size(), 2);
  EXPECT_EQ(between.at(0).name, "untimed");
  EXPECT_DOUBLE_EQ(busy_seconds(calls[0]), 20e-6);
  EXPECT_NEAR(busy_seconds(calls[1]), 10e-6, 1e-12);
}

TEST(Trace, RefusesWhatItCannotAttribute) {
  const auto expect_refusal = [](const Activities& trace, const char* cause) {
    EXPECT_THAT([&] { split_into_calls(trace, "marker", 2, 1); },
                ThrowsMessage<CannotRun>(HasSubstr(cause)));
  };
  expect_refusal(marked({{"a", 10, 150}}), "still running");
  expect_refusal(marked({{"a", 10, 20, 1}}), "on device 1");
  expect_refusal({}, "incomplete");
}

TEST(Trace, BusyTimeIsTheUnionOfRandomIntervals) {
  std::mt19937 random(16);
  for (int trial = 0; trial < 200; ++trial) {
    Activities call;
    std::vector<bool> is_busy(130);
    for (int i = 0; i < 6; ++i) {
      const int start = static_cast<int>(random() % 100);
      const int end = start + static_cast<int>(random() % 30);
      std::fill(is_busy.begin() + start, is_busy.begin() + end, true);
      call.push_back({"a", static_cast<double>(start), static_cast<double>(end)});
    }
    std::ranges::sort(call, {}, &Activity::start);
    EXPECT_EQ(busy_seconds(call), std::ranges::count(is_busy, true));
  }
}

TEST(Trace, AKernelThatRunsOnlyNowAndThenHasNoShare) {
  const Activities usual{{"a", 0, 1}, {"b", 1, 7}, {"a", 7, 8}};
  const auto kernels = kernel_times(std::vector<Activities>{usual, {{"rare", 0, 50}}, usual});
  ASSERT_EQ(kernels.size(), 2);
  EXPECT_EQ(std::tie(kernels[0].name, kernels[0].share), std::tuple("b", 0.75));
  EXPECT_EQ(kernels[1].launches, 2);
}

TEST(Calls, TheLastCallFollowsAPoisonAResetAndForAColdCacheItsEmptying) {
  for (const auto& [cache, ending] : {std::pair{Cache::cold, "prec"}, {Cache::warm, "prc"}}) {
    std::string steps;
    FakeStopwatch stopwatch({.on_empty_cache = [&] { steps += 'e'; }});
    Harness harness(stopwatch, {}, "row");
    const Timing timing =
        harness.measure_calls([&](StreamRef) { steps += 'c'; }, cache,
                              {.reset = [&] { steps += 'r'; }, .poison = [&] { steps += 'p'; }});
    EXPECT_TRUE(steps.ends_with(ending)) << steps;
    EXPECT_EQ(timing.total_repeats, std::ranges::count(steps, 'c'));
    EXPECT_EQ(timing.total_repeats, std::ranges::count(steps, 'r'));
  }
}

TEST(Calls, NoisyOnesGetMoreSamplesUntilTheTimeIsUp) {
  const auto count = [](double noise) {
    const FakeGpu gpu{.seconds = [=](std::int64_t repeats, int sample) {
      return 1e-3 * static_cast<double>(repeats) * (1 + noise * (sample % 3));
    }};
    return traced_row({}, gpu).stats.value().count;
  };
  EXPECT_LE(count(0), 25);
  EXPECT_THAT(count(0.2), ::testing::AllOf(::testing::Gt(100), ::testing::Lt(250)));
}

TEST(Calls, OneThatRunsNothingFailsTheRow) {
  const Result row =
      traced_row({}, {.activities = [](int sample) {
                   return sample % 2 == 0 ? Activities{} : Activities{{"a", 0, 1e-6}};
                 }});
  EXPECT_EQ(row.status, Status::failed);
  EXPECT_THAT(row.reason, Optional(HasSubstr("runs a kernel")));
}

TEST(Work, AWarmCallIsComparedWithTheLevelThatHoldsIt) {
  const auto warm = [](double mebibytes) {
    return Work{.bytes = mebibytes * kMebibyte, .cache = Cache::warm};
  };
  EXPECT_EQ(row_at(7e12, warm(24)).peak.basis, Basis::reference);
  EXPECT_EQ(row_at(8.3e12, warm(24)).status, Status::passed);
  EXPECT_EQ(row_at(12e12, warm(24)).status, Status::suspect);
  EXPECT_NEAR(row_at(4e12, warm(100)).peak.value.value(), 2 * 3352e9, 1e9);
  EXPECT_EQ(row_at(3e12, warm(100)).metrics["bound"], Value("DRAM"));
  EXPECT_EQ(row_at(4e12, warm(1000)).status, Status::suspect);
}

TEST(Work, AColdCallMayBeatDramOnlyByTheWritesThatTheCacheCanHold) {
  const Work work{.bytes = 48 * kMebibyte, .written_bytes = 16 * kMebibyte};
  EXPECT_NEAR(row_at(3e12, work).peak.value.value(), 3352e9, 1e9);
  const Result helped = row_at(4e12, work);
  EXPECT_EQ(helped.status, Status::passed);
  EXPECT_EQ(helped.metrics["bound"], Value("L2+DRAM"));
  EXPECT_NEAR(helped.peak.value.value(), 1.5 * 3352e9, 1e9);
  EXPECT_EQ(row_at(5.1e12, work).status, Status::suspect);
  EXPECT_EQ(row_at(3.5e12, {.bytes = 48 * kMebibyte, .written_bytes = 4}).status, Status::suspect);
}

}  // namespace
}  // namespace gpubench::testing
