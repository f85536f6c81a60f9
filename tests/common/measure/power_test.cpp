// A fake GPU whose power limit takes hold some time after a heavy load starts, and lets go some
// time after it ends.
#include <cmath>

#include "common/measure/runner.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

constexpr double kRatedHz = 1980e6;

class Power : public ::testing::Test {
 protected:
  /// Row n=1 is heavy, and the others are light. A repeat takes 1,000 cycles.
  std::vector<Result> run(const Settings& settings = {}, const std::string& rows = "1..3") {
    Benchmark benchmark = fake_benchmark();
    benchmark.plan = [this](const Device&, const Fields& params) -> Case {
      const bool heavy = params.integer("n") == 1;
      return {.work = 1000,
              .run = [this, heavy](Harness& harness) -> Outcome {
                is_heavy = heavy;
                const Timing timing = harness.measure([](StreamRef, std::int64_t) {});
                is_heavy = false;
                return {timing, check_one("", 1, 1)};
              },
              .limited_by = heavy ? LimitedBy::power : LimitedBy::gpu};
    };
    FakeBackend backend({.seconds = [this](std::int64_t repeats, int) { return work(repeats); },
                         .clock_hz = [this](int) { return clock_hz; },
                         .host_over_event_time = 1,
                         .throttle_reasons = {"power cap"},
                         .watts = 700});
    const Device device = card("h100-sxm");
    return run_cases(device, plan(benchmark, device, {{"n", {rows}}}), backend, settings);
  }

  double work(std::int64_t repeats) {
    const double step = 1000 * static_cast<double>(repeats) / clock_hz;
    // The limit moves the clock by 1 MHz a millisecond.
    clock_hz =
        std::clamp(clock_hz + (is_heavy ? -1e9 : recovery) * step, is_heavy ? 1900e6 : 0, kRatedHz);
    // Late in each second of a heavy load, it dips.
    if (is_heavy && std::fmod(seconds, 1) > 0.75) clock_hz = 1500e6;
    seconds += step;
    return 1000 * static_cast<double>(repeats) / clock_hz;
  }

  bool is_heavy = false;
  double clock_hz = kRatedHz;
  double recovery = 1e9;
  double seconds = 0;
};

TEST_F(Power, ARateThatTheLimitHoldsDownIsGivenAsItSettlesWithItsBurst) {
  const Result heavy = run().front();
  EXPECT_NEAR(heavy.value.value(), 1800e6, 15e6);
  EXPECT_NEAR(heavy.clock_hz.value(), heavy.value.value(), 1);
  EXPECT_NEAR(as_number(heavy.metrics["burst"]).value(), kRatedHz, 15e6);
  EXPECT_NEAR(heavy.stats.value().sample_seconds, 1, 0.05);
  EXPECT_EQ(run({.max_seconds = 3}).front().stats.value().count, 3);
  EXPECT_THAT(heavy.stats.value().throttle_reasons, ElementsAre("power cap"));
}

TEST_F(Power, TheNextRowGetsNeitherItsClockNorItsThrottleReason) {
  for (const Settings& settings : {Settings{}, Settings{.energy = true}}) {
    const Result light = run(settings).at(1);
    EXPECT_NEAR(light.value.value() / kRatedHz, 1, 0.001);
    EXPECT_FALSE(light.metrics.has("burst"));
    EXPECT_THAT(light.warnings, IsEmpty());
  }
}

TEST_F(Power, AClockThatNeverComesBackIsWaitedForOnceAndKeepsItsReason) {
  recovery = 0;
  const std::vector<Result> rows = run({}, "1..50");
  EXPECT_LT(seconds, 5);
  EXPECT_THAT(rows.back().warnings, Contains("throttled: power cap"));
}

/// The clock falls just as row n=2 starts, and comes back under any later load.
Result row_after_a_late_fall(const std::vector<std::string>& reasons, bool first_is_right) {
  int runs = 0;
  double clock_hz = kRatedHz;
  Benchmark benchmark = fake_benchmark();
  benchmark.plan = [&](const Device&, const Fields&) -> Case {
    return {.work = 1000, .run = [&](Harness& harness) -> Outcome {
              const bool falls = ++runs == 2;
              clock_hz = falls ? 1900e6 : kRatedHz;
              const Timing timing = harness.measure([](StreamRef, std::int64_t) {});
              clock_hz = kRatedHz;
              return {timing, check_one("", 1, falls && !first_is_right ? 0 : 1)};
            }};
  };
  FakeBackend backend({.clock_hz = [&](int) { return clock_hz; }, .throttle_reasons = reasons});
  const Device device = card("h100-sxm");
  return run_cases(device, plan(benchmark, device, {{"n", {"1,2"}}}), backend, {}).back();
}

TEST(LateFall, OfTheClockIsKeptOutOfTheNextRow) {
  EXPECT_EQ(row_after_a_late_fall({"power cap"}, true).clock_hz, kRatedHz);
}

TEST(LateFall, ExcusesNeitherHeatNorAWrongResult) {
  EXPECT_EQ(row_after_a_late_fall({"temperature (hardware)"}, true).clock_hz, 1900e6);
  EXPECT_EQ(row_after_a_late_fall({}, false).status, Status::failed);
}

}  // namespace
}  // namespace gpubench::testing
