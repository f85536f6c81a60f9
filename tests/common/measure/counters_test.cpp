#include "common/base/errors.hpp"
#include "common/measure/runner.hpp"
#include "reports/pages/detail_sections.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

constexpr double kClaimedBytes = 132 * 64 * 1980.0;

/// Each launch also counts much that is outside its loop.
FakeGpu counting(double bytes_over_claimed, double wavefronts) {
  return {.counts = [=](std::int64_t repeats) -> Counts {
    const auto times = static_cast<double>(repeats + 50);
    return {{Counter::shared_bytes, times * bytes_over_claimed * kClaimedBytes},
            {Counter::shared_requests, times * 100},
            {Counter::shared_wavefronts, times * 100 * wavefronts},
            {Counter::dram_bytes, 1e6}};
  }};
}

std::vector<Result> run(const FakeGpu& gpu) {
  FakeBackend backend(gpu);
  return run_cases(card("h200"), plan(fake_benchmark(), card("h200")), backend, {.counters = true});
}

TEST(Counters, LeaveOutWhatAKernelDoesOnce) {
  const Result row = run(counting(1, 1)).front();
  EXPECT_EQ(row.status, Status::passed);
  EXPECT_NEAR(as_number(row.metrics["counted_over_claimed"]).value(), 1, 1e-9);
  EXPECT_EQ(row.metrics["dram_bytes"], Value(0.0));
  EXPECT_EQ(row.metrics["l2_bytes"], Value());
}

TEST(Counters, ThatDisagreeEitherWayMakeTheRowSuspect) {
  for (const double ratio : {0.5, 0.98, 1.02})
    EXPECT_EQ(run(counting(ratio, 1)).front().status, Status::suspect) << ratio;
  const auto rows = run(counting(1, 2));
  EXPECT_EQ(rows.front().reason,
            "the counters saw 2.00 wavefronts a request, and the model gives 1");
  EXPECT_EQ(exit_code(rows), ExitCode::inconclusive);
}

TEST(Counters, ThatCannotBeReadLeaveTheTimedResultAndOneLine) {
  const auto rows = run({.counts = [](std::int64_t) -> Counts { throw CannotRun("become root"); }});
  EXPECT_EQ(exit_code(rows), ExitCode::ok);
  EXPECT_NEAR(rows.front().fraction_of_peak.value(), 0.5, 1e-9);
  EXPECT_EQ(rows.front().metrics["counted_over_claimed"], Value());
  EXPECT_THAT(counter_section(rows).value().notes, ElementsAre("no counters: become root"));
}

TEST(Counters, KeepTheBooksThatChecksRelyOn) {
  FakeStopwatch stopwatch(counting(1, 1));
  std::int64_t total = 0;
  std::int64_t last = 0;
  const Timing timing =
      Harness(stopwatch, {.counters = true}, "").measure([&](StreamRef, std::int64_t repeats) {
        total += last = repeats;
      });
  EXPECT_EQ(timing.total_repeats, total);
  EXPECT_EQ(timing.repeats, last);
}

}  // namespace
}  // namespace gpubench::testing
