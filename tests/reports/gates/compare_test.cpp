#include "reports/gates/compare.hpp"

#include "benches/list.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/saved_runs.hpp"

namespace gpubench::testing {
namespace {

constexpr const char* kTensor = "compute/type=tensor-fp16";
constexpr const char* kLargeCopy = "transfer/direction=to-host/memory=pinned/engine=copy/size=1342";

Document compared(const Report& base, const Report& fresh) { return compare(base, fresh, 0.03); }

/// Beside a row that is unchanged, so that something is always judged.
template <class Edit>
ExitCode after(const std::string& id, Edit edit) {
  const Report base = recorded_rows({id, "global/mode=dot/"});
  Report fresh = base;
  edit(*std::ranges::find_if(fresh.results,
                             [&](const Result& row) { return row.id.starts_with(id); }));
  return compared(base, fresh).code;
}

ExitCode after_scaling(const std::string& id, double factor, double spread = 0) {
  return after(id, [&](Result& row) {
    scale(row, factor);
    row.stats.value().spread = spread;
  });
}

/// The row is as `compute` gives it, whichever version made the recording.
ExitCode after_scaling_settled_rate(double factor) {
  Report base = recorded_rows({kTensor});
  Result& row = base.results.at(0);
  const auto planned = plan(compute_benchmark(), card("h100-sxm"), {{"type", {"tensor-fp16"}}});
  row.variability = planned.at(0).body.variability;
  row.metrics.set("burst", row.value.value());
  Report fresh = base;
  scale(fresh.results.at(0), factor);
  return compared(base, fresh).code;
}

Report with_another_gpu(Report report) {
  report.devices.push_back(report.devices.back());
  const std::int64_t index = ++report.devices.back().index;
  report.results.push_back(report.results.back());
  report.results.back().device = index;
  return report;
}

TEST(Compare, KnowsEachUnitsDirection) {
  EXPECT_EQ(after_scaling("shmem/", 0.96), ExitCode::too_slow);
  EXPECT_EQ(after_scaling("shmem/", 0.98), ExitCode::ok);
  EXPECT_EQ(after_scaling("shmem/", 2), ExitCode::ok);
  EXPECT_EQ(after_scaling("latency/memory=shared", 1.04), ExitCode::too_slow);
  EXPECT_EQ(after_scaling("latency/memory=shared", 0.5), ExitCode::ok);
}

TEST(Compare, NoRowThatLostFifteenPercentIsTheSame) {
  for (const char* card : {"h100-sxm", "h200"}) {
    const Report base = load_report(card);
    Report fresh = base;
    for (Result& row : fresh.results) {
      if (row.value) scale(row, is_time(row.unit) ? 1.15 : 0.85);
      row.variability = 0.7;
    }
    EXPECT_THAT(compared(base, fresh).json(), Not(HasSubstr(R"("same")")));
  }
}

TEST(Compare, ALossInATensorRateOrInLargeCopiesIsNoPass) {
  EXPECT_EQ(after_scaling_settled_rate(0.95), ExitCode::ok);
  EXPECT_EQ(after_scaling_settled_rate(0.85), ExitCode::too_slow);
  EXPECT_EQ(after_scaling(kLargeCopy, 0.8), ExitCode::ok);
  EXPECT_EQ(after_scaling(kLargeCopy, 0.75), ExitCode::inconclusive);
  EXPECT_EQ(after_scaling(kLargeCopy, 0.1), ExitCode::inconclusive);
}

TEST(Compare, CountsTheRowsThatOnlyTheHostDecidesAndDoesNotPassOnThemAlone) {
  const Report base = recorded_rows({"launch/cost=stream", "shmem/"});
  Report fresh = base;
  scale(fresh.results.back(), 3);
  EXPECT_EQ(compared(base, fresh).code, ExitCode::ok);
  EXPECT_THAT(compared(base, fresh).page[0].notes, Contains("rows: 9 same, 1 unjudged (launch)"));
  const Report hosts = recorded_rows({"launch/cost=stream"});
  EXPECT_EQ(compared(hosts, hosts).code, ExitCode::inconclusive);
}

TEST(Compare, SpreadExcusesLittleAndMuchOfItIsNoPass) {
  EXPECT_EQ(after_scaling("shmem/", 0.96, 0.02), ExitCode::ok);
  EXPECT_EQ(after_scaling("shmem/", 0.94, 0.04), ExitCode::inconclusive);
  EXPECT_EQ(after_scaling("shmem/", 0.9, 0.04), ExitCode::too_slow);
  EXPECT_EQ(after_scaling("shmem/", 0.74, 0.24), ExitCode::inconclusive);
  EXPECT_EQ(after_scaling("shmem/", 1, 0.24), ExitCode::inconclusive);
}

TEST(Compare, ARowThatFailsOrNoLongerRunsIsNoPass) {
  const auto ending = [](Status status) {
    return after("shmem/", [&](Result& row) { end_as(row, status); });
  };
  EXPECT_EQ(ending(Status::failed), ExitCode::wrong_result);
  EXPECT_EQ(ending(Status::error), ExitCode::wrong_result);
  EXPECT_EQ(ending(Status::skipped), ExitCode::inconclusive);
  EXPECT_EQ(ending(Status::suspect), ExitCode::inconclusive);
}

TEST(Compare, RowsThatTheCommandShouldHaveGivenAgainAreNoPass) {
  using Words = std::vector<std::string>;
  const auto lacking = [](const char* kept, const Words& before, const Words& now) {
    Report base = recorded_rows({"shmem/", "global/"});
    Report fresh = recorded_rows({"shmem/", kept});
    base.run.argv = before;
    fresh.run.argv = now;
    return compared(base, fresh).code;
  };
  const Words all{"gpubench", "all", "--json", "old.json"};
  const char* const none = "shmem/";
  const char* const some = "global/mode=read/";
  EXPECT_EQ(lacking(none, all, {"./new", "ALL", "--seed=2", "--csv", "-"}), ExitCode::inconclusive);
  EXPECT_EQ(lacking(none, all, {"g", "all", "--only", "shmem,global"}), ExitCode::inconclusive);
  EXPECT_EQ(lacking(some, all, {"g", "global"}), ExitCode::inconclusive);
  EXPECT_EQ(lacking(some, {"g", "smoke"}, {"g", "smoke"}), ExitCode::inconclusive);
  EXPECT_EQ(lacking(some, {"g", "global", "--mode", "read,dot"},
                    {"g", "global", "--mode=dot", "--mode", "read"}),
            ExitCode::inconclusive);

  EXPECT_EQ(lacking(none, all, {"g", "all", "--skip", "global"}), ExitCode::ok);
  EXPECT_EQ(lacking(none, all, {"g", "all", "--only=shmem"}), ExitCode::ok);
  EXPECT_EQ(lacking(none, all, {"g", "shmem"}), ExitCode::ok);
  EXPECT_EQ(lacking(some, all, {"g", "global", "--mode", "read"}), ExitCode::ok);
  EXPECT_EQ(lacking(some, all, {"g", "smoke"}), ExitCode::ok);
}

TEST(Compare, ReportsMissingRowsAndOtherHardware) {
  Report fresh = recorded_rows({"shmem/"});
  fresh.run.argv = {"gpubench", "shmem"};
  fresh.devices[0].name = "Another";
  fresh.devices[0].properties.set("sms", 114);
  const Document found = compared(recorded_rows({"shmem/", "global/"}), fresh);
  EXPECT_EQ(found.code, ExitCode::ok);
  EXPECT_THAT(found.page[0].notes,
              ElementsAre(AllOf(HasSubstr("HBM3 to Another"), HasSubstr("132 to 114")),
                          "rows: 9 same, 7 missing (global)"));
}

TEST(Compare, ABaseOfOneGpuStandsForEveryGpu) {
  const Report one = recorded_rows({"shmem/mode=load/width=32"});
  Report fresh = with_another_gpu(one);
  scale(fresh.results[1], 0.9);
  const Document found = compared(one, fresh);
  EXPECT_EQ(found.tests.at(0).verdict, TestCase::Verdict::pass);
  EXPECT_EQ(found.tests.at(1).verdict, TestCase::Verdict::failure);
}

TEST(Compare, AGpuThatOnlyOneSideHasIsJudgedOrIsNoPass) {
  const Report two = with_another_gpu(recorded_rows({"shmem/mode=load/width=32"}));
  Report three = with_another_gpu(two);
  EXPECT_EQ(compared(two, three).code, ExitCode::ok);
  EXPECT_EQ(compared(three, two).code, ExitCode::inconclusive);
  scale(three.results[2], 0.5);
  EXPECT_EQ(compared(two, three).code, ExitCode::too_slow);
  three.devices[2].name = "Another";
  EXPECT_EQ(compared(two, three).code, ExitCode::inconclusive);
}

TEST(Compare, PassesOnSmokesVerdictAndARunsError) {
  const Report well = recorded_rows({"shmem/mode=load/width=32"});
  Report judged = well;
  judged.devices[0].health = {Health::Verdict::faulty, "wide", {}};
  EXPECT_EQ(compared(well, judged).code, ExitCode::wrong_result);
  judged.devices[0].health->verdict = Health::Verdict::slow;
  EXPECT_EQ(compared(well, judged).code, ExitCode::too_slow);
  EXPECT_EQ(compared(judged, well).code, ExitCode::inconclusive);
  judged.devices[0].health->verdict = Health::Verdict::inconclusive;
  scale(judged.results[0], 0.5);
  EXPECT_EQ(compared(well, judged).code, ExitCode::inconclusive);

  Report braked = well;
  braked.results[0].stats.value().throttle_reasons = {"power brake"};
  EXPECT_EQ(compared(well, braked).code, ExitCode::too_slow);

  const Report more = recorded_rows({"shmem/"});
  Report spoilt = more;
  end_as(spoilt.results[0], Status::failed);
  EXPECT_EQ(compared(spoilt, more).code, ExitCode::inconclusive);
  spoilt = more;
  spoilt.run.interrupted = true;
  EXPECT_EQ(compared(spoilt, more).code, ExitCode::inconclusive);

  Report broken = well;
  broken.run.error = "no usable GPU";
  EXPECT_EQ(compared(well, broken).code, ExitCode::nothing_ran);
  EXPECT_EQ(compared(well, {.run = broken.run}).code, ExitCode::nothing_ran);
  EXPECT_EQ(compared(broken, well).code, ExitCode::inconclusive);
}

TEST(Compare, NoOverlapIsAnError) {
  EXPECT_THAT(error_message_of(
                  [] { return compared(recorded_rows({"shmem/"}), recorded_rows({"global/"})); }),
              HasSubstr("no measured row in common"));
}

}  // namespace
}  // namespace gpubench::testing
