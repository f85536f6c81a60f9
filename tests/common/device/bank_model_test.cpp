#include "common/device/bank_model.hpp"

#include <set>

#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/lane_patterns.hpp"

namespace gpubench::testing {
namespace {

constexpr Direction kLoad = Direction::load;
constexpr Direction kStore = Direction::store;

template <class ElementOf>
BankPrediction predict(const Device& device, Access access, ElementOf element_of) {
  Integers lanes;
  for (int lane = 0; lane < device.reported.warp_size; ++lane) lanes.push_back(element_of(lane));
  return predict_request(device.architecture, access, lanes).value();
}

std::vector<double> by_stride(const std::string& name, Access access, const Integers& strides) {
  std::vector<double> cycles;
  for (const std::int64_t stride : strides) {
    cycles.push_back(predict(card(name), access, [=](int lane) { return lane * stride; }).cycles);
  }
  return cycles;
}

TEST(BankModel, GivesTheCyclesMeasuredOnHopper) {
  const auto hopper = [](Access access) {
    return by_stride("h100-sxm", access, {0, 1, 2, 3, 4, 6, 8, 16, 32, 33});
  };
  EXPECT_THAT(hopper({kLoad, 32}), ElementsAre(1, 1, 2, 1, 4, 2, 8, 16, 32, 1));
  EXPECT_THAT(hopper({kStore, 32}), ElementsAre(1, 1, 2, 1, 4, 2, 8, 16, 32, 1));
  EXPECT_THAT(hopper({kLoad, 64}), ElementsAre(1, 2, 4, 2, 8, 4, 16, 32, 32, 2));
  EXPECT_THAT(hopper({kStore, 64}), ElementsAre(2, 2, 4, 2, 8, 4, 16, 32, 32, 2));
  EXPECT_THAT(hopper({kLoad, 128}), ElementsAre(2, 4, 8, 4, 16, 8, 32, 32, 32, 4));
  EXPECT_THAT(hopper({kStore, 128}), ElementsAre(4, 4, 8, 4, 16, 8, 32, 32, 32, 4));
}

TEST(BankModel, JoinsGroupsOnlyWhenEveryLanePairsUp) {
  const Device h100 = card("h100-sxm");
  EXPECT_EQ(predict(h100, {kLoad, 128}, [](int lane) { return lane / 2; }).cycles, 2);
  EXPECT_EQ(predict(h100, {kStore, 128}, [](int lane) { return lane / 2; }).cycles, 4);
  EXPECT_EQ(predict(h100, {kLoad, 128}, [](int lane) { return lane % 4; }).cycles, 4);
  EXPECT_EQ(predict(h100, {kLoad, 128}, [](int lane) { return lane == 31 ? 1 : 0; }).cycles, 4);
}

TEST(BankModel, KeplersWideBanksServeTwoWordsOfARow) {
  EXPECT_THAT(by_stride("k80", {kLoad, 32}, {1, 2, 4, 32, 64}), ElementsAre(1, 1, 2, 16, 32));
  EXPECT_THAT(by_stride("k80", {kLoad, 64}, {1, 2, 32}), ElementsAre(1, 2, 32));
}

TEST(BankModel, LaneGroupsComeFromTheTable) {
  Table table = Table::built_in();
  table.merge(JsonNode::parse(R"({"architectures": {"sm_90":
      {"shared_store_64_lane_groups": ["0-7,16-23", "8-15,24-31"]}}})",
                              "test"));
  const Device regrouped = table.describe_card("h100-sxm");
  EXPECT_EQ(predict(regrouped, {kStore, 64}, [](int lane) { return lane; }).conflict_degree, 2);
}

TEST(BankModel, GivesNothingWhereTheTableIsSilent) {
  EXPECT_FALSE(predict_request(card("k80").architecture, {kLoad, 128}, Integers(32)));
  EXPECT_FALSE(predict_request({}, {kLoad, 32}, Integers(32)));
}

TEST(BankModel, ShiftingAPatternChangesNothingAndNoPatternBeatsTheBanks) {
  const Architecture hopper = card("h100-sxm").architecture;
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Access access{kDirections.at(random() % 2), kAccessWidths.at(random() % 3)};
    Integers lanes = random_lanes(random);
    const double cycles = predict_request(hopper, access, lanes).value().cycles;
    const std::set<std::int64_t> distinct(lanes.begin(), lanes.end());
    EXPECT_GE(128 * cycles, static_cast<double>(distinct.size() * access.bytes()));
    EXPECT_LE(cycles, 32);
    for (std::int64_t& element : lanes) element += trial;
    EXPECT_EQ(predict_request(hopper, access, lanes).value().cycles, cycles);
  }
}

}  // namespace
}  // namespace gpubench::testing
