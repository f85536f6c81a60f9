#include <set>

#include "benches/list.hpp"
#include "benches/memory/shared/traffic.hpp"
#include "common/base/random.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

constexpr std::int64_t kGiB = std::int64_t{1} << 30;

PlannedCase global_case(const std::string& mode, const std::string& size) {
  return plan(global_benchmark(), card("h100-sxm"), {{"mode", {mode}}, {"size", {size}}}).front();
}

TEST(Plans, EveryBenchmarkPlansOnEveryCard) {
  const Table table = Table::built_in();
  for (const Card& known : table.cards()) {
    for (const Benchmark& benchmark : all_benchmarks()) {
      std::set<std::string> ids;
      for (const PlannedCase& each : plan(benchmark, card(known.name))) {
        SCOPED_TRACE(known.name + " " + each.id);
        const Peak peak = each.body.limit.at(std::nullopt);
        EXPECT_TRUE(ids.insert(each.id).second);
        EXPECT_TRUE(peak.value ? *peak.value > 0 && peak.formula : peak.reason.has_value());
      }
      EXPECT_FALSE(ids.empty());
    }
  }
}

TEST(Plans, EveryDefaultRunFitsACardOfFourGigabytes) {
  for (const char* name : {"h100-sxm", "mi300x", "t4"}) {
    Device small = card(name);
    small.condition.free_bytes = 3'500'000'000;
    for (const Benchmark& benchmark : all_benchmarks())
      EXPECT_NO_THROW(plan(benchmark, small)) << benchmark.name;
  }
}

TEST(Plans, ATypeThatTheChipLacksIsSkippedWithTheReason) {
  const auto skip_reason = [](const char* name) {
    return plan(compute_benchmark(), card(name), {{"type", {"tensor-fp8"}}})
        .front()
        .body.skip_reason;
  };
  EXPECT_EQ(skip_reason("a100-40gb"), "sm_80 has no units for this type");
  EXPECT_EQ(skip_reason("h200"), std::nullopt);
}

TEST(Plans, TheRooflineIsTheLowerRoofAtTheMeasuredClock) {
  const auto cases =
      plan(roofline_benchmark(), card("h100-sxm"), {{"type", {"fp32"}}, {"intensity", {"16,32"}}});
  EXPECT_NEAR(cases[0].body.limit.at(1980e6).value.value(), 16 * 3352.32e9, 1e6);
  EXPECT_NEAR(cases[1].body.limit.at(1980e6).value.value(), 132 * 256 * 1980e6, 1e6);
  const Peak throttled = cases[0].body.limit.at(1000e6);
  EXPECT_NEAR(throttled.value.value(), 132 * 256 * 1000e6, 1e6);
  EXPECT_NEAR(throttled.rated.value(), 16 * 3352.32e9, 1e6);
}

TEST(Plans, ShmemCountsTheAccessesThatTheDisassemblyTestFinds) {
  std::vector<double> accesses;
  for (const auto& each : plan(shmem_benchmark(), card("h100-sxm"), {{"threads", {"2048"}}})) {
    accesses.push_back(each.body.work / 132 / 2048 / (as_number(each.params["width"]).value() / 8));
  }
  EXPECT_THAT(accesses, ElementsAre(40, 36, 34, 40, 36, 34, 48, 40, 36));
}

TEST(SharedTraffic, TheLoadCheckSeesEveryBitOfAWord) {
  for (const int bits : kAccessWidths) {
    const SharedTraffic traffic{.bits = bits, .threads = 64};
    const std::vector<std::uint32_t> tile(traffic.tile_bytes() / 4, 0x12345678);
    std::vector<std::uint32_t> flipped = tile;
    flipped[5] ^= 1U << 31;
    EXPECT_NE(expected_output(traffic, flipped, 0, 1001), expected_output(traffic, tile, 0, 1001));
  }
}

TEST(Plans, GlobalCountsEachArrayOnce) {
  const std::map<std::string, int> arrays{{"read", 1}, {"write", 1}, {"copy", 2}, {"scale", 2},
                                          {"add", 3},  {"triad", 3}, {"dot", 2}};
  for (const auto& [mode, count] : arrays) {
    EXPECT_EQ(global_case(mode, "20GiB").body.work, 20 * kGiB * count) << mode;
  }
  EXPECT_EQ(global_case("read", "1001").body.work, 992);
}

TEST(Plans, TheDefaultSizeFollowsCacheAndFreeMemoryButNotTheId) {
  Device device = card("h100-sxm");
  const PlannedCase roomy = plan(global_benchmark(), device).front();
  device.condition.free_bytes = 4 * kGiB;
  const PlannedCase tight = plan(global_benchmark(), device).front();
  EXPECT_EQ(roomy.params.integer("size"), 4 * kGiB);
  EXPECT_EQ(tight.params.integer("size"), kGiB);
  EXPECT_EQ(tight.id, roomy.id);
  EXPECT_EQ(plan(global_benchmark(), card("k80")).front().params.integer("size"), kGiB);
}

TEST(Plans, ASizeThatFitsTheCacheIsNotCalledDram) {
  for (const auto& [size, level] :
       {std::pair{"16MiB", "L2"}, {"64MiB", "L2+DRAM"}, {"1GiB", "DRAM"}}) {
    const Case body = global_case("write", size).body;
    EXPECT_EQ(to_text(body.metrics["level"]), level);
    EXPECT_EQ(body.limit.at(std::nullopt).value.has_value(), level == std::string("DRAM"));
  }
}

TEST(Plans, ImpossibleValuesAreRefusedWithTheirCause) {
  const auto refusal = [](const Benchmark& benchmark, const AxisTexts& given) {
    return error_message_of([&] { return plan(benchmark, card("h100-sxm"), given); });
  };
  EXPECT_THAT(refusal(global_benchmark(), {{"size", {"30GiB"}}}),
              HasSubstr("add on arrays of 30 GiB needs 90 GiB"));
  EXPECT_THAT(refusal(global_benchmark(), {{"size", {"15"}}}), HasSubstr("one 128-bit access"));
  EXPECT_THAT(refusal(shmem_benchmark(), {{"threads", {"4096"}}}), HasSubstr("more than the 2048"));
  EXPECT_THAT(refusal(shmem_benchmark(), {{"threads", {"100"}}}), HasSubstr("a multiple of 32"));
  EXPECT_THAT(refusal(banks_benchmark(), {{"lanes", {"0,1"}}}), HasSubstr("has 32 lanes"));
  EXPECT_THAT(refusal(banks_benchmark(), {{"stride", {"1000"}}}), HasSubstr("has 227 KiB"));
  EXPECT_THAT(refusal(cache_benchmark(), {{"size", {"100KiB"}}}),
              HasSubstr("less than 4 KiB for each of 132"));
  EXPECT_THAT(refusal(latency_benchmark(), {{"size", {"1TB"}}}), HasSubstr("free"));
  EXPECT_EQ(refusal(latency_benchmark(), {{"memory", {"shared"}}, {"size", {"1MiB"}}}),
            "--size does not apply to latency/memory=shared");
}

TEST(SharedTraffic, PrivateSlotsNeverOverlapAndFitTheTile) {
  for (const int bits : kAccessWidths) {
    for (const std::int64_t threads : {32, 96, 1024}) {
      const SharedTraffic traffic{.bits = bits, .threads = threads};
      std::set<std::int64_t> elements;
      for (std::int64_t thread = 0; thread < threads; ++thread) {
        for (std::int64_t slot = 0; slot < slots_per_thread(traffic.mode, bits); ++slot) {
          EXPECT_TRUE(elements.insert(traffic.first_element(thread) + slot * kSlotPitch).second);
        }
      }
      EXPECT_EQ((*elements.rbegin() + 1) * bits / 8, traffic.tile_bytes());
    }
  }
}

TEST(RandomWords, AreIncompressibleAndDifferBySeedStreamAndHighIndexBits) {
  constexpr int kCount = 100'000;
  std::set<std::uint32_t> words;
  std::array<int, 32> ones{};
  for (std::int64_t i = 0; i < kCount; ++i) {
    const std::uint32_t word = RandomWords(1, 0)(i);
    words.insert(
        {word, RandomWords(2, 0)(i), RandomWords(1, 1)(i), RandomWords(1, 0)(i + 4 * kGiB)});
    for (int bit = 0; bit < 32; ++bit) ones.at(bit) += static_cast<int>(word >> bit & 1U);
  }
  EXPECT_GT(words.size(), 4U * kCount - 100);
  for (const int count : ones) EXPECT_NEAR(count, kCount / 2.0, 1000);
}

}  // namespace
}  // namespace gpubench::testing
