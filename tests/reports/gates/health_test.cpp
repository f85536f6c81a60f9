#include "reports/gates/health.hpp"

#include "benches/list.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/saved_runs.hpp"
#include "tools/cli/run/smoke.hpp"

namespace gpubench::testing {
namespace {

using Verdict = Health::Verdict;

class Judge : public ::testing::Test {
 protected:
  Health conclude(bool with_reference = true) {
    const HealthJudge judge(device, Table::built_in().floors(),
                            with_reference ? find_recording("h100-sxm") : std::nullopt);
    std::vector<Result> marked = rows;
    for (Result& row : marked) judge.mark(row);
    return judge.conclude(marked, seen);
  }

  Device device = card("h100-sxm");
  Observations seen;
  std::vector<Result> rows =
      recorded_rows({"shmem/mode=load/width=128", "global/mode=copy/", "compute/type=fp32",
                     "compute/type=tensor-fp16",
                     "transfer/direction=to-host/memory=pinned/engine=copy/size=134217728"})
          .results;
  Result& shared = rows.at(0);
  Result& link = rows.at(2);
  Result& fp32 = rows.at(3);
  Result& tensor = rows.at(4);
};

TEST_F(Judge, WithAReferenceCatchesATenthLostOnTheCard) {
  EXPECT_EQ(conclude().verdict, Verdict::healthy);
  for (const int index : {0, 1, 3}) {
    scale(rows.at(index), 0.9);
    EXPECT_EQ(conclude().verdict, Verdict::slow) << index;
    EXPECT_EQ(conclude(false).verdict, Verdict::healthy);
    EXPECT_EQ(conclude(false).floors, "wide");
    scale(rows.at(index), 1 / 0.9);
  }
}

TEST_F(Judge, HoldsArraysThatWereCutShortToTheWideFloor) {
  Result& copy = rows.at(1);
  scale(copy, 0.9);
  copy.params.set("size", 256 << 20);
  EXPECT_EQ(conclude().verdict, Verdict::healthy);
  EXPECT_THAT(conclude().causes, Contains(HasSubstr("little memory is free")));
}

TEST_F(Judge, ALowClockIsSlowAndThrottlingIsNamed) {
  shared.clock_hz = 0.9 * 1980e6;
  shared.stats.value().throttle_reasons = {"application clocks"};
  EXPECT_EQ(conclude().verdict, Verdict::slow);
  EXPECT_THAT(conclude().causes, ElementsAre("the clock is 1782 MHz, of a rated 1980",
                                             "likely cause: throttling, by application clocks"));
}

TEST_F(Judge, HeatOrAPowerBrakeIsSlowOnAnyCardAndThePowerCapIsNot) {
  for (const bool with_reference : {true, false}) {
    tensor.stats.value().throttle_reasons = {"power cap"};
    EXPECT_EQ(conclude(with_reference).verdict, Verdict::healthy);
    for (const std::string reason :
         {"hardware slowdown", "temperature (software)", "temperature (hardware)", "power brake"}) {
      tensor.stats.value().throttle_reasons = {"power cap", reason};
      EXPECT_EQ(conclude(with_reference).verdict, Verdict::slow);
      EXPECT_THAT(conclude(with_reference).causes,
                  Contains("throttled by " + reason + ", in compute/type=tensor-fp16"));
    }
  }
}

TEST_F(Judge, MeasuresAgainAfterASlowdownThatMayPassButNotAfterAPowerBrake) {
  const HealthJudge judge(device, Table::built_in().floors(), std::nullopt);
  tensor.stats.value().throttle_reasons = {"hardware slowdown"};
  EXPECT_FALSE(judge.mark(tensor));
  tensor.stats.value().throttle_reasons = {"hardware slowdown", "power brake"};
  EXPECT_TRUE(judge.mark(tensor));
}

TEST_F(Judge, AClockThatFallsOnlyUnderArithmeticIsSlow) {
  for (Result* row : {&fp32, &tensor}) {
    const double recorded = row->value.value();
    row->value = 0.81 * recorded;
    EXPECT_EQ(conclude().verdict, Verdict::healthy);
    row->value = 0.79 * recorded;
    EXPECT_EQ(conclude().verdict, Verdict::slow);
    EXPECT_THAT(conclude().causes, Contains(HasSubstr("79.0% of the recorded rate")));
    row->value = recorded;
  }
}

TEST_F(Judge, APowerLimitThatWasLoweredOnPurposeIsNamedAndExcusesOnlyTheClock) {
  device.condition.power = {400, 700};
  tensor.value = 0.6 * tensor.value.value();
  EXPECT_EQ(conclude().verdict, Verdict::healthy);
  EXPECT_THAT(conclude().causes, ElementsAre(HasSubstr("lowered to 400 W from 700 W")));
  scale(tensor, 0.8);
  EXPECT_EQ(conclude().verdict, Verdict::slow);
}

TEST_F(Judge, CannotTellWithoutAPeakForMemoryOrArithmetic) {
  fp32.fraction_of_peak = tensor.fraction_of_peak = std::nullopt;
  EXPECT_EQ(conclude(false).verdict, Verdict::healthy);
  EXPECT_THAT(conclude(false).causes, Contains(HasSubstr("not judged: compute fp32")));
  rows.at(1).fraction_of_peak = std::nullopt;
  EXPECT_EQ(conclude(false).verdict, Verdict::inconclusive);
}

TEST_F(Judge, CannotTellByAnInferredPeakOrFromUnsteadySamples) {
  shared.stats.value().spread = 0.24;
  EXPECT_EQ(conclude().verdict, Verdict::inconclusive);
  shared.stats.value().spread = 0;
  scale(shared, 0.5);
  EXPECT_EQ(conclude(false).verdict, Verdict::slow);
  shared.peak.standing = Standing::inferred;
  EXPECT_EQ(conclude(false).verdict, Verdict::inconclusive);
}

TEST_F(Judge, NamesOneSlowSm) {
  scale(shared, 0.8);
  seen.sm_times = {{0, 1}, {7, 1.25}, {2, 1}};
  EXPECT_THAT(conclude().causes,
              Contains("likely cause: one slow SM: number 7 takes 25% longer than the median"));
}

TEST_F(Judge, ABusyHostIsNamedAndIsNeverCalledASlowGpu) {
  scale(link, 0.8);
  EXPECT_EQ(conclude().verdict, Verdict::healthy);
  EXPECT_THAT(conclude().causes, ElementsAre(HasSubstr("20.0% under the recorded run")));
  scale(link, 0.5);
  EXPECT_EQ(conclude().verdict, Verdict::inconclusive);
}

TEST_F(Judge, ALinkThatTrainedLowIsSlowWhereItsPortsShowThat) {
  device.condition.max_link = {5, 16};
  seen.pcie.link = {5, 8};
  EXPECT_EQ(conclude().verdict, Verdict::healthy);
  EXPECT_THAT(conclude().causes, ElementsAre(HasSubstr("PCIe 5 x8, of at most PCIe 5 x16")));
  seen.pcie.hops = {{"0000:00:01.0", {5, 8}, {5, 16}}};
  EXPECT_EQ(conclude().verdict, Verdict::slow);
}

TEST_F(Judge, ABusyGpuOrARowThatDidNotRunIsNeverAPass) {
  seen.shared_with_others = true;
  EXPECT_EQ(conclude().verdict, Verdict::inconclusive);
  seen.shared_with_others = false;
  end_as(link, Status::skipped);
  EXPECT_EQ(conclude().verdict, Verdict::inconclusive);
  end_as(shared, Status::failed);
  EXPECT_EQ(conclude().verdict, Verdict::faulty);
}

/// The real names and axes, each at nine tenths of its peak except in its first `bad_runs` runs.
SmokeResult smoke_with_bad_dram_runs(int bad_runs) {
  std::vector<Benchmark> benchmarks = all_benchmarks();
  for (Benchmark& benchmark : benchmarks) {
    benchmark.plan = [&bad_runs, is_dram = benchmark.name == "global"](const Device&,
                                                                       const Fields&) -> Case {
      return {.work = 0.9,
              .limit = Limit::fixed(1e6, "", Basis::theoretical, {Standing::documented, ""}),
              .run = [&bad_runs, is_dram](Harness& harness) {
                Outcome outcome(harness.measure([](StreamRef, std::int64_t) {}),
                                check_one("", 1, 1));
                if (is_dram && bad_runs-- > 0) outcome.work = 0.1;
                return outcome;
              }};
    };
  }
  FakeBackend backend;
  return run_smoke(card("h100-pcie"), benchmarks, Table::built_in().floors(), backend, {});
}

TEST(Smoke, MeasuresAgainABoundedNumberOfTimes) {
  const SmokeResult recovered = smoke_with_bad_dram_runs(1);
  EXPECT_EQ(recovered.health.verdict, Verdict::healthy);
  EXPECT_EQ(recovered.rows.at(1).metrics.integer("attempts"), 2);
  const SmokeResult slow = smoke_with_bad_dram_runs(1000);
  EXPECT_EQ(slow.health.verdict, Verdict::slow);
  EXPECT_EQ(slow.rows.at(1).metrics.integer("attempts"), 3);
}

}  // namespace
}  // namespace gpubench::testing
