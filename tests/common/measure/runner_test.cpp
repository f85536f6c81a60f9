#include "common/measure/runner.hpp"

#include <cmath>

#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

std::vector<Result> run(const FakeGpu& gpu, const Benchmark& benchmark = fake_benchmark(),
                        const Device& device = card("h100-sxm")) {
  FakeBackend backend(gpu);
  return run_cases(device, plan(benchmark, device), backend, {});
}

TEST(Runner, APassedRowStandsBesideItsPeak) {
  const Result row = run({}).front();
  EXPECT_EQ(row.status, Status::passed);
  EXPECT_NEAR(row.value.value(), 16.727e12, 1e9);
  EXPECT_NEAR(row.fraction_of_peak.value(), 0.5, 1e-9);
  EXPECT_EQ(row.peak.formula, "132 SMs x 128 B/clk x 1980 MHz");
  EXPECT_THAT(row.warnings, IsEmpty());
}

TEST(Runner, ThePeakFollowsTheMeasuredClockAndTheRatedOneStandsBesideIt) {
  const Result row = run({.clock_hz = [](int) { return 1320e6; }}).front();
  EXPECT_NEAR(row.fraction_of_peak.value(), 0.75, 1e-9);
  EXPECT_NEAR(row.peak.rated.value(), 33.454e12, 1e9);
  EXPECT_THAT(row.warnings, Contains(HasSubstr("below the rated 1980 MHz")));
}

TEST(Runner, AboveThePeakIsSuspectAndNeverClamped) {
  const auto rows = run({.clock_hz = [](int) { return 900e6; }});
  EXPECT_EQ(rows[0].status, Status::suspect);
  EXPECT_NEAR(rows[0].fraction_of_peak.value(), 1.1, 1e-9);
  EXPECT_EQ(exit_code(rows), ExitCode::inconclusive);
}

TEST(Runner, ThrottledSamplesAreKeptAndFlagged) {
  const Result row = run({.throttle_reasons = {"power brake"}}).front();
  EXPECT_EQ(row.status, Status::passed);
  EXPECT_EQ(row.stats.value().throttled, row.stats.value().count);
  EXPECT_THAT(row.warnings, ElementsAre("throttled: power brake"));
}

TEST(Runner, AFigureFromASharedGpuIsSuspect) {
  const Result row = run({.time_lost_to_others = 0.5}).front();
  EXPECT_EQ(row.status, Status::suspect);
  EXPECT_EQ(row.reason, "another process was using the GPU");
}

TEST(Runner, AMismatchIsNamedGivesNoRateAndStopsNothing) {
  const auto rows =
      run({}, fake_benchmark([](std::int64_t n) {
            return n == 2 ? Check{"words", 100, 3, Mismatch{41, 7, 8}} : check_one("", 1, 1);
          }));
  EXPECT_EQ(rows[1].status, Status::failed);
  EXPECT_EQ(rows[1].reason,
            "device 0 (NVIDIA H100 80GB HBM3): 3 of 100 values are wrong; at index 41, expected 7, "
            "got 8");
  EXPECT_FALSE(rows[1].value || rows[1].stats || rows[1].fraction_of_peak);
  EXPECT_FALSE(rows[1].metrics.has("bytes_per_clock_per_sm"));
  EXPECT_EQ(rows[2].status, Status::passed);
  EXPECT_EQ(exit_code(rows), ExitCode::wrong_result);
}

TEST(Runner, NanAndAnEmptyCheckFail) {
  const auto rows = run({}, fake_benchmark([](std::int64_t n) {
                          return n == 1 ? Check{} : check_one("", std::nan(""), std::nan(""));
                        }));
  EXPECT_EQ(rows[0].status, Status::failed);
  EXPECT_EQ(rows[1].status, Status::failed);
}

TEST(Runner, WhatDidNotRunIsNoPass) {
  const auto unallocated =
      run({}, fake_benchmark([](auto) -> Check { throw GpuError("out of memory"); }));
  EXPECT_EQ(unallocated[0].status, Status::error);
  EXPECT_EQ(exit_code(unallocated), ExitCode::wrong_result);

  const auto skipped = run({}, fake_benchmark([](auto) -> Check { throw CannotRun("no room"); }));
  EXPECT_EQ(skipped[0].reason, "no room");
  EXPECT_EQ(exit_code(skipped), ExitCode::nothing_ran);
}

TEST(Runner, AnUnknownArchitectureIsMeasuredWithoutAPeak) {
  Properties future = card("h100-sxm").reported;
  future.arch = "sm_990";
  const Result row = run({}, fake_benchmark(), Table::built_in().describe(future)).front();
  EXPECT_EQ(row.status, Status::passed);
  EXPECT_TRUE(row.value);
  EXPECT_FALSE(row.peak.value || row.fraction_of_peak);
  EXPECT_EQ(row.peak.basis, Basis::unknown);
  EXPECT_THAT(row.peak.reason, Optional(HasSubstr("sm_990")));
}

TEST(Runner, AReportedClockOfZeroLeavesOnlyTheRatedPeakUnknown) {
  Device device = card("h100-sxm");
  device.reported.clock_hz = 0;
  const Result row = run({}, fake_benchmark(), device).front();
  EXPECT_NEAR(row.fraction_of_peak.value(), 0.5, 1e-9);
  EXPECT_FALSE(row.peak.rated);
}

}  // namespace
}  // namespace gpubench::testing
