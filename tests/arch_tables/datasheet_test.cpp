// Each card's computed peaks against its maker's datasheet, and the table's own consistency.
#include <map>

#include "benches/list.hpp"
#include "common/device/bank_model.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

struct Datasheet {
  double dram_gb_per_s;
  double fp32_tflops;
  double fp64_tflops = 0;  ///< Zero where none is at hand.
  double tensor_fp16_tflops = 0;
  /// Where the datasheet assumes another core clock than the runtime reports.
  double core_mhz = 0;
  double tensor_mhz = 0;
  double dram_tolerance = 0.025;
};

const std::map<std::string, Datasheet> kDatasheets{
    {"k80", {240, 4.11}},
    {"p100", {732, 10.6, 5.3}},
    {"v100", {900, 14.13, 7, 112}},
    {"t4",
     {.dram_gb_per_s = 300, .fp32_tflops = 8.1, .tensor_fp16_tflops = 65, .dram_tolerance = 0.07}},
    {"a100-40gb", {1555, 19.49, 9.7, 312}},
    {"a100-80gb", {2039, 19.49, 9.7, 312}},
    {"a10", {600, 31.2, 0, 125}},
    {"l4", {300, 30.3, 0, 121}},
    {"l40s", {864, 91.6, 0, 362}},
    {"rtx-3090", {936, 35.6, 0, 71}},
    {"rtx-4090", {1008, 82.6, 0, 165}},
    {"rtx-5090", {1792, 104.88, 0, 209.5}},
    {"h100-sxm", {3350, 66.91, 33.5, 989, 0, 1830}},
    {"h100-pcie", {2000, 51, 25.6, 756, 0, 1620}},
    {"h200", {4800, 67, 33.5, 989, 0, 1830}},
    // The datasheet's bandwidth is that of a wider bus than the driver reports.
    {"b200", {8000, 74.45, 37, 2250, 0, 1856, 0.05}},
    {"mi100", {1228, 23.1, 11.5, 184.6}},
    {"mi210", {1638, 45.26, 22.6, 181}},
    {"mi250x", {1600, 47.9, 23.95, 191.5}},
    {"mi300x", {5300, 163.4, 81.7, 1307.4}},
    {"rx-6900-xt", {512, 23.04, 0, 0, 2250}},
    {"rx-7900-xtx", {960, 61.44, 0, 123, 2500, 2500}},
};

TEST(Datasheets, AgreeWithEveryCardsPeaks) {
  const Table table = Table::built_in();
  ASSERT_EQ(table.cards().size(), kDatasheets.size());
  for (const auto& [name, sheet] : kDatasheets) {
    SCOPED_TRACE(name);
    const Device device = card(name);
    const auto expect_rate = [&](Arithmetic type, double tflops, double mhz) {
      if (tflops == 0) return;
      const auto clock_hz = mhz > 0 ? std::optional(mhz * 1e6) : std::nullopt;
      EXPECT_NEAR(arithmetic_limit(device, type).at(clock_hz).value.value() / 1e12 / tflops, 1,
                  0.015)
          << name_of(type);
    };
    EXPECT_NEAR(dram_limit(device).at(std::nullopt).value.value() / 1e9 / sheet.dram_gb_per_s, 1,
                sheet.dram_tolerance);
    expect_rate(Arithmetic::fp32, sheet.fp32_tflops, sheet.core_mhz);
    expect_rate(Arithmetic::fp64, sheet.fp64_tflops, sheet.core_mhz);
    expect_rate(Arithmetic::tensor_fp16, sheet.tensor_fp16_tflops, sheet.tensor_mhz);
  }
}

TEST(BuiltInTable, GivesEveryValueAStandingAndAListedSource) {
  const auto files = built_in_table_files();
  const JsonNode sources = JsonNode::parse(files.front().text, "sources").at("sources");
  int values = 0;
  const auto check_facts = [&](const JsonNode& entry) {
    for (const auto& [key, fact] : entry.members()) {
      if (key == "name" || key == "like" || fact.type() == JsonNode::Type::null) continue;
      EXPECT_TRUE(fact.find("standing") && sources.find(fact.at("source").text())) << key;
      ++values;
    }
  };
  for (const EmbeddedFile& file : files.subspan(1, 3)) {
    for (const auto& [section, entries] : JsonNode::parse(file.text, "table").members()) {
      for (const auto& [name, entry] : entries.members()) {
        if (section != "cards") check_facts(entry);
        if (section == "cards") {
          EXPECT_TRUE(sources.find(entry.at("source").text())) << name;
        }
        if (const auto facts = entry.find("facts")) check_facts(*facts);
      }
    }
  }
  EXPECT_GT(values, 300);
}

TEST(BuiltInTable, ALiveGpuTakesTheSamePathAsItsCard) {
  const Table table = Table::built_in();
  for (const Card& known : table.cards()) {
    const auto planned = all_limits(card(known.name));
    const Device live = table.describe(known.reported);
    EXPECT_EQ(live.card, known.name);
    for (std::size_t i = 0; i < planned.size(); ++i) {
      EXPECT_EQ(all_limits(live)[i].limit.at(1e9).value, planned[i].limit.at(1e9).value);
    }
  }
}

TEST(BuiltInTable, StrideOneIsPredictedToRunAtThePeak) {
  const Table table = Table::built_in();
  for (const auto& [name, chip] : table.architectures()) {
    for (const Direction direction : kDirections) {
      for (const int bits : kAccessWidths) {
        const auto& [rate, groups, masks] = chip.shared({direction, bits});
        if (!groups || !rate) continue;
        Integers lanes;
        while (std::ssize(lanes) < (name.starts_with("gfx9") ? 64 : 32))
          lanes.push_back(std::ssize(lanes));
        const BankPrediction request = predict_request(chip, {direction, bits}, lanes).value();
        EXPECT_EQ(request.conflict_degree, 1) << name << " " << bits;
        EXPECT_DOUBLE_EQ(std::ssize(lanes) * bits / 8.0 / request.cycles, rate->value)
            << name << " " << bits;
      }
    }
  }
}

TEST(BuiltInTable, ATensorRateThatDependsOnTheProductIsNotGuessed) {
  Properties laptop = card("rtx-4090").reported;
  laptop.name = "NVIDIA GeForce RTX 4090 Laptop GPU";
  const Device device = Table::built_in().describe(laptop);
  EXPECT_EQ(arithmetic_limit(device, Arithmetic::tensor_fp16).at(1e9).basis, Basis::unknown);
  EXPECT_EQ(arithmetic_limit(device, Arithmetic::fp32).at(1e9).basis, Basis::theoretical);
}

TEST(Amd, AWorkGroupProcessorIsTwoComputeUnits) {
  const Device radeon = card("rx-7900-xtx");
  EXPECT_EQ(radeon.max_threads_per_sm(), 1024);
  const Case body = plan(shmem_benchmark(), radeon).front().body;
  EXPECT_EQ(body.limit.at(std::nullopt).formula, "96 CUs x 128 B/clk x 2526 MHz");

  Device in_cu_mode = radeon;
  in_cu_mode.reported.multiprocessors = 96;
  in_cu_mode.reported.max_threads_per_multiprocessor = 1024;
  EXPECT_EQ(in_cu_mode.sms(), 96);
}

TEST(Amd, LoadsFillTheTimeThatStoresWaitForTheirPort) {
  const auto mixed = [](int bits) {
    return shared_limit(card("mi210"), {Direction::load, Direction::store}, bits)
               .at(1)
               .value.value() /
           104;
  };
  EXPECT_NEAR(mixed(32), 128, 1e-9);
  EXPECT_NEAR(mixed(128), 128, 1e-9);
}

TEST(Amd, APartitionOrAnIntegratedGpuGetsNoDramPeak) {
  Properties eighth = card("mi300x").reported;
  eighth.multiprocessors = 38;
  EXPECT_EQ(dram_limit(Table::built_in().describe(eighth)).at(1e9).basis, Basis::unknown);
  Device integrated = card("rx-7900-xtx");
  integrated.condition.integrated = true;
  EXPECT_EQ(dram_limit(integrated).at(1e9).basis, Basis::unknown);
}

TEST(Amd, WavesOf64TakeTheirOwnLanesAndThreadCounts) {
  const auto refusal = [](const Benchmark& benchmark, const AxisTexts& given) {
    return error_message_of([&] { return plan(benchmark, card("mi300x"), given); });
  };
  EXPECT_THAT(refusal(banks_benchmark(), {{"lanes", {"0..31"}}}), HasSubstr("has 64 lanes"));
  EXPECT_THAT(refusal(shmem_benchmark(), {{"threads", {"96"}}}), HasSubstr("a multiple of 64"));
}

TEST(Amd, TheCacheThatTheRuntimeDoesNotReportIsNotCalledDram) {
  constexpr std::int64_t kMiB = 1 << 20;
  EXPECT_EQ(memory_level(card("mi300x"), 16 * kMiB).name, "L2");
  EXPECT_EQ(memory_level(card("mi300x"), 200 * kMiB).name, "L3");
  EXPECT_EQ(memory_level(card("rx-6900-xt"), 256 * kMiB).name, "L3+DRAM");
  EXPECT_EQ(plan(global_benchmark(), card("rx-6900-xt")).front().params.integer("size"),
            4096 * kMiB);
}

}  // namespace
}  // namespace gpubench::testing
