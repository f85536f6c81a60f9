// The host's part in the benchmarks that sweep a size or a stride.
#include <random>
#include <set>

#include "benches/list.hpp"
#include "benches/memory/cache/paths.hpp"
#include "benches/memory/latency/chain.hpp"
#include "benches/memory/stride/sector_model.hpp"
#include "common/measure/runner.hpp"
#include "reports/pages/result_section.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

TEST(Chain, VisitsEveryNodeOnceInNoUsefulOrder) {
  for (const std::int64_t nodes : {2, 3, 64, 1000, 4097}) {
    const Chain chain(nodes, nodes);
    std::set<std::int64_t> visited;
    int neighbours = 0;
    for (std::int64_t hop = 0; hop < nodes; ++hop) {
      visited.insert(chain.node_after(hop));
      neighbours += std::abs(chain.node_after(hop + 1) - chain.node_after(hop)) == 1 ? 1 : 0;
    }
    EXPECT_EQ(std::ssize(visited), nodes);
    EXPECT_EQ(*visited.rbegin(), nodes - 1);
    EXPECT_EQ(chain.node_after(7 * nodes), chain.node_after(0));
    EXPECT_LT(neighbours, 10);
  }
}

TEST(Slices, NeverExceedTheSizeAndComeCloseToIt) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto bytes = static_cast<std::int64_t>((2 << 20) + (random() >> (28 + trial % 16)));
    const Slices slices = Slices::within(bytes, 132);
    EXPECT_LE(slices.bytes(), bytes);
    EXPECT_GT(slices.bytes(), bytes * 3 / 4);
    EXPECT_TRUE(slices.threads <= 1024 && slices.threads % kLaneGroup == 0);
  }
}

TEST(SectorModel, AgreesWithCountingSectors) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % limit); };
    const StridedLoad load{4 << below(3), 1 + below(20), below(40)};
    std::set<std::int64_t> sectors;
    for (std::int64_t lane = 0; lane < 2048; ++lane) {
      if (lane == 32) {
        EXPECT_EQ(load.blocks_touched(32, 32), std::ssize(sectors));
      }
      sectors.insert((load.offset + lane * load.stride) * load.bytes / 32);
    }
    EXPECT_NEAR(load.overfetch(32), 32.0 * std::ssize(sectors) / 2048 / load.bytes, 0.01);
  }
}

TEST(Stride, TheModelFollowsWhatDramFetchesAndNotTheSector) {
  const Case body = plan(stride_benchmark(), card("h100-sxm"), {{"stride", {"32"}}}).front().body;
  EXPECT_EQ(body.limit.at(std::nullopt).value, 3352.32e9 / 16);
  EXPECT_EQ(body.limit.at(std::nullopt).basis, Basis::model);
  EXPECT_EQ(body.metrics.integer("sectors_per_request"), 32);
}

TEST(Cache, EachSizeTakesThePeakOfItsOwnLevel) {
  std::vector<std::string> found;
  for (const auto& each : plan(cache_benchmark(), card("a100-40gb"),
                               {{"mode", {"read,read-l2"}}, {"size", {"8MiB,32MiB,1GiB"}}})) {
    found.push_back(to_text(each.body.metrics["level"]) + ": " +
                    each.body.limit.at(1e9).formula.value_or("none"));
  }
  const std::string l2 = "L2: 5120 B/clk x 1000 MHz";
  const std::string dram = "DRAM: 1215 MHz x 2 transfers x 5120 bits / 8";
  EXPECT_THAT(found,
              ElementsAre("L1: 108 SMs x 128 B/clk x 1000 MHz", "L1+L2: none", dram, l2, l2, dram));
}

TEST(Plateaus, AreNamedWithTheSizeWhereTheyReallyEnd) {
  const Device device = card("h100-sxm");
  const Benchmark latency = latency_benchmark();
  std::vector<Result> rows;
  for (const PlannedCase& each : plan(latency, device, {{"memory", {"global"}}})) {
    const std::int64_t kib = each.params.integer("size") >> 10;
    const std::map<std::int64_t, double> up_to{
        {192, 16}, {384, 80}, {24 << 10, 140}, {48 << 10, 260}, {1 << 30, 345}};
    Result& row = rows.emplace_back(planned_result(device, each));
    row.status = Status::passed;
    row.value = up_to.lower_bound(kib)->second * 1e-9;
  }
  latency.conclude(rows);
  EXPECT_THAT(
      result_section(rows).notes,
      ElementsAre("no peak: no limit is documented", "L1 plateau of global: 16.0 ns, up to 192 KiB",
                  "L2 plateau of global: 140 ns, up to 24 MiB",
                  "DRAM plateau of global: 345 ns, up to 512 MiB"));
}

}  // namespace
}  // namespace gpubench::testing
