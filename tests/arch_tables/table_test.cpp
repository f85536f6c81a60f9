#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

Table with(const std::string& json) {
  Table table = Table::built_in();
  table.merge(JsonNode::parse(json, "mine.json"));
  return table;
}

std::string hopper(const std::string& facts) {
  return R"({"architectures": {"sm_90": {)" + facts + "}}}";
}

Peak shared_peak(const Device& device, int bits) {
  return shared_limit(device, {Direction::load}, bits).at(std::nullopt);
}

TEST(Table, KeplerNeedsWideAccessesForItsFullRate) {
  EXPECT_NEAR(shared_peak(card("k80"), 64).value.value(), 2.74e12, 0.01e12);
  EXPECT_NEAR(shared_peak(card("K80"), 32).value.value(), 1.37e12, 0.01e12);
}

TEST(Table, TheMemoryMultiplierComesFromTheTable) {
  EXPECT_EQ(memory_data_rate(card("h100-sxm")), 5238e6);
  const Device quadrupled = with(hopper(R"("memory_multiplier": 4)")).describe_card("h100-sxm");
  EXPECT_NEAR(dram_limit(quadrupled).at(std::nullopt).value.value(), 6704.6e9, 1e8);
}

TEST(Table, ASliceOrAZeroClockHasNoDramPeakButAReason) {
  Device slice = card("h100-sxm");
  slice.reported.multiprocessors = 16;
  slice.condition.partitioned = true;
  EXPECT_THAT(dram_limit(slice).at(std::nullopt).reason, Optional(HasSubstr("slice")));
  EXPECT_EQ(shared_peak(slice, 32).value, 16 * 128 * 1980e6);

  Device silent = card("h100-sxm");
  silent.reported.memory_clock_hz = silent.reported.clock_hz = 0;
  EXPECT_THAT(dram_limit(silent).at(std::nullopt).reason, Optional(HasSubstr("zero")));
  EXPECT_THAT(shared_peak(silent, 32).reason, Optional(HasSubstr("no core clock")));
}

TEST(Table, AnOverrideKeepsTheOtherFactsAndNullClearsOne) {
  const Device device = with(hopper(R"("shared_load_32_bytes_per_clock": 64,
                                       "shared_load_64_bytes_per_clock": null)"))
                            .describe_card("h100-sxm");
  EXPECT_EQ(shared_peak(device, 32).value, 132 * 64 * 1980e6);
  EXPECT_EQ(shared_peak(device, 32).standing, Standing::inferred);
  EXPECT_EQ(shared_peak(device, 64).basis, Basis::unknown);
  EXPECT_EQ(shared_peak(device, 128).standing, Standing::measured);
}

TEST(Table, WhatIsCopiedFromAnotherChipIsOnlyInferredInAnyOrder) {
  const Table table =
      with(R"({"architectures": {"sm_131": {"like": "sm_130"}, "SM_130": {"like": "sm_90"}},
                               "cards": {"H100-SXM": {"arch": "sm_131"}}})");
  const Peak peak = shared_peak(table.describe_card("h100-sxm"), 32);
  EXPECT_EQ(peak.value, 132 * 128 * 1980e6);
  EXPECT_EQ(peak.standing, Standing::inferred);
}

TEST(Table, ABadFileIsRefusedNamingFileAndKey) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {hopper(R"("bankz": 32)"), "architectures.sm_90: unknown key 'bankz'; the nearest are banks"},
      {hopper(R"("banks": "32")"), "architectures.sm_90.banks: expected a number, found string"},
      {hopper(R"("banks": 0)"), "banks: 0 is outside the range"},
      {hopper(R"("banks": 33)"), "banks: 33 is not a power of two"},
      {hopper(R"("banks": 16)"), "sm_90: banks x bank_bytes is below"},
      {hopper(R"("shared_load_32_lane_groups": ["0-63"])"), "must cover the 32 lanes"},
      {R"({"cards": {"k80": {"memory_bus_bits": 7}}})", "memory_bus_bits: must be a multiple"},
      {hopper(R"("banks": 1.5)"), "banks: expected a whole number"},
      {hopper(R"("banks": 32, "banks": 16)"), "key 'banks' appears twice"},
      {hopper(R"("banks": {"valeu": 32})"), "banks: unknown key 'valeu'"},
      {hopper(R"("banks": {"value": 32, "standing": "sure"})"), "standing: unknown value 'sure'"},
      {hopper(R"("shared_load_32_bytes_per_clock": 256)"), "256 is outside the range 1 to 128"},
      {hopper(R"("shared_load_64_lane_groups": ["0-15", "15-30"])"), "each lane of a warp"},
      {hopper(R"("shared_load_64_lane_groups": ["0-x"])"), "lane_groups[0]: expected lanes"},
      {hopper(R"("like": "sm_9")"), "like: unknown architecture 'sm_9'"},
      {hopper(R"("like": "sm_90")"), "like: forms a cycle"},
      {R"({"cards": {"new": {"name": "New"}}})", "cards.new: key 'arch' is missing"},
      {R"({"cards": {"k80": {"clock_hz": 824}}})", "cards.k80.clock_hz: too low"},
      {R"({"cards": {"k80": {"warp_size": 48}}})", "cards.k80.warp_size: must be 32 or 64"},
      {R"({"cards": {"k80": {"facts": {"fp46_ops_per_clock": 1}}}})",
       "cards.k80.facts: unknown key"},
      {R"({"architectures": {"sm90": {}}})",
       "architectures.sm90: 'sm90' is not an architecture name"},
      {R"({"families": {"kepler": {"banks": 16}}})", "families.kepler: a family cannot be changed"},
      {R"({"table_version": 2})", "needs a newer gpubench"},
      {"[]", "expected an object"},
      {" \r\n", "the file is empty"},
      {R"({"cards": {)", "not valid JSON"},
      {std::string(100'000, '['), "nested over 16 deep"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(error_message_of([&] { return with(each.first); }),
                AllOf(StartsWith("mine.json: "), HasSubstr(each.second)));
  }
}

TEST(Table, AWrongCardNameListsTheNearest) {
  EXPECT_THAT(error_message_of([] { return card("H100"); }),
              HasSubstr("the nearest are h100-sxm, h100-pcie"));
  EXPECT_THAT(error_message_of([] { return card("rtx4090"); }),
              HasSubstr("the nearest are rtx-4090"));
}

TEST(Table, AFileFromAWindowsEditorReadsTheSame) {
  const Table table = with("\xef\xbb\xbf\r\n" + hopper("\r\n\t\"banks\": 64.0\r\n") + "\r\n\r\n");
  EXPECT_EQ(table.describe_card("h100-sxm").architecture.banks.value().value, 64);
}

}  // namespace
}  // namespace gpubench::testing
