#include <random>

#include "benches/list.hpp"
#include "benches/workloads/gemm/product.hpp"
#include "common/measure/runner.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

std::vector<PlannedCase> on_h100(const Benchmark& benchmark, const AxisTexts& given) {
  return plan(benchmark, card("h100-sxm"), given);
}

/// The benchmark's conclusions, had its rows given these values.
std::vector<Result> concluded(const Benchmark& benchmark, const AxisTexts& given,
                              const Reals& values) {
  std::vector<Result> rows;
  for (const PlannedCase& each : on_h100(benchmark, given)) {
    Result row = planned_result(card("h100-sxm"), each);
    row.status = Status::passed;
    row.value = values.at(rows.size());
    rows.push_back(row);
  }
  benchmark.conclude(rows);
  return rows;
}

TEST(Spmv, CountsAFileAndGivesItBothWarmAndCold) {
  const ScratchFile file(
      "%%MatrixMarket matrix coordinate pattern general\n3 50 3\n1 7\n3 7\n3 9\n");
  const auto cases = on_h100(
      spmv_benchmark(), {{"matrix", {file.path()}}, {"type", {"fp64"}}, {"kernel", {"balanced"}}});
  ASSERT_EQ(cases.size(), 2);
  const Case& cold = cases[1].body;
  EXPECT_EQ(cases[1].params.text("matrix"), file.path());
  EXPECT_EQ(cases[1].params.text("cache"), "cold");
  EXPECT_EQ(cold.metrics.integer("columns"), 50);
  EXPECT_EQ(cold.work, 2 * 3);
  // Three entries, four row starts, three of y, and the two of x that are used.
  EXPECT_EQ(cold.metrics["flops_per_byte"], Value(6.0 / (3 * 12 + 4 * 4 + 3 * 8 + 2 * 8)));
  EXPECT_EQ(cold.metrics.text("bound"), "DRAM");
  EXPECT_EQ(cases[0].body.metrics.text("bound"), "L2");
}

TEST(Spmv, CountsEightOperationsAndTwoPartsForAComplexEntry) {
  const ScratchFile file(
      "%%MatrixMarket matrix coordinate complex general\n3 50 3\n1 7 1 2\n3 7 0 1\n3 9 1 0\n");
  const auto cases = on_h100(
      spmv_benchmark(), {{"matrix", {file.path()}}, {"type", {"fp32"}}, {"kernel", {"balanced"}}});
  const Case& cold = cases.at(1).body;
  EXPECT_EQ(cold.metrics.text("field"), "complex");
  EXPECT_EQ(cold.work, 8 * 3);
  EXPECT_EQ(cold.metrics["flops_per_byte"], Value(24.0 / (3 * 12 + 4 * 4 + 3 * 8 + 2 * 8)));
}

TEST(Spmv, CountsNoMoreBytesForASortedCopyThanItHas) {
  const ScratchFile file("%%MatrixMarket matrix coordinate pattern general\n100 100 1\n1 7\n");
  const auto cases = on_h100(
      spmv_benchmark(), {{"matrix", {file.path()}}, {"type", {"fp32"}}, {"kernel", {"sorted"}}});
  // One entry of ten bytes, all of y, and one of x.
  EXPECT_EQ(cases.at(0).body.metrics["flops_per_byte"], Value(2.0 / (10 + 100 * 4 + 4)));
}

TEST(Spmv, SkipsOnlyTheSortedCopyWhereOneMatrixFits) {
  Device device = card("h100-sxm");
  device.condition.free_bytes = 1'200'000'000;
  for (const PlannedCase& each :
       plan(spmv_benchmark(), device,
            {{"matrix", {"banded"}}, {"rows", {"1500k"}}, {"type", {"fp64"}}}))
    EXPECT_EQ(each.body.skip_reason.has_value(), each.params.text("kernel") == "sorted");
}

TEST(Workloads, RefuseWhatCannotBeDone) {
  const auto refusal = [](const Benchmark& benchmark, const AxisTexts& given) {
    return error_message_of([&] { return on_h100(benchmark, given); });
  };
  EXPECT_THAT(refusal(spmv_benchmark(), {{"matrix", {"stensil"}}}), HasSubstr("stencil"));
  EXPECT_THAT(refusal(spmv_benchmark(), {{"matrix", {"no/such.mtx"}}}), HasSubstr("No such file"));
  EXPECT_THAT(refusal(trsm_benchmark(), {{"n", {"100k"}}}), HasSubstr("--n needs"));
  EXPECT_THAT(refusal(tasks_benchmark(), {{"tile", {"8"}}}), HasSubstr("2097152 tasks"));
  EXPECT_THAT(refusal(batched_gemm_benchmark(), {{"count", {"10M"}}}),
              HasSubstr("the batch needs"));
  EXPECT_THAT(refusal(factor_benchmark(), {{"count", {"10M"}}}), HasSubstr("--count needs"));
  EXPECT_THAT(refusal(gemm_benchmark(), {{"n", {"64k"}}}), HasSubstr("--n needs"));
  EXPECT_THAT(refusal(gemm_benchmark(), {{"kernel", {"streamed"}}}),
              HasSubstr("needs --memory-limit"));
  EXPECT_THAT(refusal(gemm_benchmark(), {{"memory-limit", {"1MiB"}}}), HasSubstr("too little"));

  Device device = card("h100-sxm");
  device.condition.host_bytes = 1 << 30;
  EXPECT_THAT(error_message_of(
                  [&] { return plan(gemm_benchmark(), device, {{"memory-limit", {"1GiB"}}}); }),
              HasSubstr("host"));
}

TEST(Workloads, StandUnderTheLowerRoof) {
  const Case solve =
      on_h100(trsm_benchmark(), {{"kernel", {"vendor"}}, {"type", {"fp64"}}}).front().body;
  EXPECT_EQ(solve.work, 0x1p42);
  EXPECT_EQ(solve.metrics.text("bound"), "compute");
  EXPECT_EQ(solve.limit.at(1e9).value, 132 * 256 * 1e9);

  const Case lu = on_h100(factor_benchmark(), {{"method", {"lu"}}, {"n", {"30"}}}).front().body;
  EXPECT_EQ(lu.metrics.text("bound"), "DRAM");
  EXPECT_NEAR(lu.limit.at(1980e6).value.value(), 3352.32e9 * 18'000 / (2 * 900 * 8 + 30 * 4), 1e6);
}

TEST(Trsm, NamesTheBestTileAndComparesWithTheVendor) {
  const auto rows =
      concluded(trsm_benchmark(), {{"type", {"fp32"}}, {"n", {"256"}}, {"diagonal", {"gpu"}}},
                {1, 6, 3, 4, 8});
  EXPECT_THAT(rows[1].metrics.text("advice"), HasSubstr("the best tile is 128"));
  EXPECT_FALSE(rows[0].metrics.has("best_tile"));
  EXPECT_EQ(rows[1].metrics["over_vendor"], Value(1.5));
}

TEST(Gemm, ComparesEachMethodWithTheVendorsOwnType) {
  const auto rows = concluded(gemm_benchmark(), {{"inputs", {"uniform"}}}, {4, 2, 100, 1, 6});
  EXPECT_EQ(rows[3].metrics["over_vendor"], Value(0.25));
  EXPECT_EQ(rows[4].metrics["over_vendor"], Value(3.0));
}

TEST(Gemm, StreamsAProductThatTheDeviceCannotHold) {
  const auto cases = on_h100(gemm_benchmark(), {{"memory-limit", {"8GiB"}}, {"n", {"100k"}}});
  EXPECT_THAT(cases.at(0).body.skip_reason, Optional(HasSubstr("cannot hold")));
  EXPECT_EQ(cases.at(1).body.skip_reason, std::nullopt);

  std::mt19937_64 random(4);
  for (int trial = 0; trial < 1000; ++trial) {
    const std::int64_t limit =
        (std::int64_t{1} << 20) + static_cast<std::int64_t>(random() >> (28 + trial % 16));
    EXPECT_LE(StreamedTiles::within(limit, 1 + random() % 100'000).bytes(), limit);
  }
}

TEST(Workloads, ACaseThatWouldOutlastItsTimeIsSkippedWithItsEstimate) {
  FakeBackend backend;
  const Case slow{.work = 80, .run = [](Harness& harness) -> Outcome {
                    harness.require_time(40);
                    return {harness.measure([](StreamRef, std::int64_t) {}), check_one("", 1, 1)};
                  }};
  const std::vector<PlannedCase> cases{{.body = slow}};
  const Result row = run_cases(card("h200"), cases, backend, {}).front();
  EXPECT_EQ(row.status, Status::skipped);
  EXPECT_THAT(row.reason, Optional(HasSubstr("about 40 s; --max-time 20s")));
  EXPECT_EQ(row.metrics["estimate"], Value(2.0));
  EXPECT_EQ(run_cases(card("h200"), cases, backend, {.max_seconds = 20}).front().status,
            Status::passed);
}

}  // namespace
}  // namespace gpubench::testing
