#include <algorithm>
#include <cmath>
#include <set>

#include "benches/list.hpp"
#include "tests/support/lane_patterns.hpp"
#include "tests/support/on_gpu.hpp"
#include "tests/support/tiles.hpp"

namespace gpubench::testing {
namespace {

using Benchmarks = OnGpu;

TEST_F(Benchmarks, PassByDefaultWithAMeasuredClock) {
  for (const Benchmark& benchmark : all_benchmarks()) {
    for (const Result& row : run_passing(benchmark))
      EXPECT_GT(row.clock_hz.value_or(row.value ? 0 : 1e9), 1e8) << row.id;
  }
}

TEST_F(Benchmarks, ShmemTakesAnyNumberOfWarps) {
  const std::int64_t warp = device.reported.warp_size;
  const std::int64_t most = std::min<std::int64_t>(device.max_threads_per_sm(), 2048);
  run_passing(shmem_benchmark(), {{"mode", {"all"}},
                                  {"width", {"all"}},
                                  {"threads", {to_text(Integers{warp, 3 * warp, most})}}});
}

TEST_F(Benchmarks, BanksFollowTheModelOnRandomPatterns) {
  std::mt19937 random(2027);
  std::set<std::string> patterns;
  while (patterns.size() < 200)
    patterns.insert(to_text(random_lanes(random, device.reported.warp_size)));
  const auto rows = run_passing(
      banks_benchmark(), {{"width", {"all"}}, {"lanes", {patterns.begin(), patterns.end()}}});
  double worst = 0;
  for (const Result& row : rows) {
    if (row.peak.standing != Standing::measured) continue;
    EXPECT_EQ(row.metrics["agrees_with_model"], Value(true)) << row.id;
    worst = std::max(worst, std::abs(1 / row.fraction_of_peak.value() - 1));
  }
  RecordProperty("worst_disagreement", std::to_string(worst));
}

TEST_F(Benchmarks, BanksSayWhenTheModelDisagrees) {
  Fact<int>& banks = device.architecture.banks;
  if (!banks || banks->standing != Standing::measured) GTEST_SKIP() << "no firm bank model";
  banks->value *= 2;
  const Result row = run(banks_benchmark(), {{"width", {"32"}}, {"stride", {"1"}}}).front();
  EXPECT_EQ(row.status, Status::suspect);
  EXPECT_THAT(row.reason, Optional(HasSubstr("but the model gives")));
}

TEST_F(Benchmarks, SuggestedLayoutsMeasureAsPredicted) {
  if (device.reported.arch != "sm_90") GTEST_SKIP() << "the tiles are chosen for Hopper's banks";
  for (const AxisTexts& tiles : tiles_to_suggest_for()) {
    for (const Result& row : run_passing(layout_benchmark(), tiles))
      EXPECT_EQ(row.metrics["agrees_with_model"], Value(true)) << row.id;
  }
}

TEST_F(Benchmarks, GiveEachSmItsOwnFigure) {
  for (const Benchmark& benchmark : {shmem_benchmark(), latency_benchmark()}) {
    for (const Result& row : run_passing(benchmark, {{"per-sm", {"on"}}})) {
      const Reals figures = as_reals(row.metrics["per_sm"]);
      ASSERT_FALSE(figures.empty()) << row.id;
      EXPECT_TRUE(std::ssize(figures) == device.sms() || !row.warnings.empty()) << row.id;
      EXPECT_GT(std::ranges::min(figures), 0) << row.id;
    }
  }
}

TEST_F(Benchmarks, HashTakesOddTablesAndQueries) {
  run_passing(
      hash_benchmark(),
      {{"op", {"all"}}, {"size", {"257,100003"}}, {"load", {"95"}}, {"queries", {"1,100003"}}});
  run_passing(hash_benchmark(),
              {{"size", {"3000001"}}, {"load", {"1"}}, {"hits", {"0,100"}}, {"queries", {"5001"}}});
}

TEST_F(Benchmarks, GlobalTakesOddSizes) {
  run_passing(global_benchmark(), {{"width", {"32,64,128"}}, {"size", {"16,4100,1000003"}}});
}

TEST_F(Benchmarks, TheOthersTakeOddSizesAndEveryWidth) {
  const std::vector<std::string> widths{"all"};
  run_passing(cache_benchmark(), {{"width", widths}, {"size", {"3000001,77777777"}}});
  run_passing(latency_benchmark(), {{"memory", {"l2-line"}}});
  run_passing(latency_benchmark(), {{"size", {"256,1000003"}}});
  run_passing(stride_benchmark(), {{"width", widths}, {"stride", {"5,4095"}}, {"offset", {"3"}}});
  run_passing(staging_benchmark(), {{"depth", {"2"}}, {"tile", {"2KiB,22KiB"}}});
  run_passing(atomics_benchmark(), {{"sharers", {"3,1000,5000"}}});
  run_passing(transfer_benchmark(), {{"size", {"7,1000003"}}});
  run_passing(roofline_benchmark(), {{"intensity", {"3,77"}}});
  run_passing(launch_benchmark(), {{"threads", {"1,33,1000"}}});
}

TEST_F(Benchmarks, APeerCopyWorksWithTheGpuAsItsOwnPeer) {
  device.condition.peers = {{0, "host"}};
  EXPECT_EQ(run(transfer_benchmark(), {{"direction", {"peer"}}}).front().status, Status::passed);
}

TEST_F(Benchmarks, GlobalTakesMoreThanTwoToThe32Elements) {
  constexpr std::int64_t kElements = (std::int64_t{1} << 32) + 1001;
  if (device.free_bytes() < 13 * kElements) GTEST_SKIP() << "needs 52 GiB of free memory";
  const AxisTexts huge{{"width", {"32"}}, {"size", {std::to_string(4 * kElements)}}};
  for (const Result& row : run_passing(global_benchmark(), huge)) {
    EXPECT_EQ(row.metrics.integer("elements"), kElements);
  }
}

TEST_F(Benchmarks, TensorRatesComeWithTheirBurst) {
  for (const Result& row : run_passing(compute_benchmark(), {{"type", {"tensor-fp16,fp32"}}}))
    EXPECT_EQ(row.metrics.has("burst"), row.value && row.limited_by == LimitedBy::power) << row.id;
}

TEST_F(Benchmarks, ALinkUnderLoadIsWithinWhatItsEndsSupport) {
  const PciePath path = stopwatch->pcie_path();
  EXPECT_EQ(path.link.lanes.has_value(), device.condition.link.lanes.has_value());
  for (const PcieHop& hop : path.hops) EXPECT_LE(capacity(hop.trained), capacity(hop.supported));
}

TEST_F(Benchmarks, TwiceTheWorkTakesTwiceTheTime) {
  const Launch work = stopwatch->busy_work();
  Harness harness(*stopwatch, {}, "test");
  harness.warm_up_clock();
  const auto cycles = [&](int times) {
    return harness
        .measure([&](StreamRef stream, std::int64_t repeats) { work(stream, times * repeats); })
        .cycles()
        .value();
  };
  EXPECT_NEAR(cycles(2) / cycles(1), 2, 0.05);
}

}  // namespace
}  // namespace gpubench::testing
