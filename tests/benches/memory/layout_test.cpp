#include <random>
#include <set>

#include "benches/list.hpp"
#include "benches/memory/shared/tile_layout.hpp"
#include "common/measure/runner.hpp"
#include "reports/pages/detail_sections.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/tiles.hpp"

namespace gpubench::testing {
namespace {

std::vector<PlannedCase> layout(const AxisTexts& given, const char* name = "h100-sxm") {
  return plan(layout_benchmark(), card(name), given);
}

std::vector<std::string> metric(const char* name, const std::vector<PlannedCase>& cases) {
  std::vector<std::string> values;
  values.reserve(cases.size());
  for (const PlannedCase& each : cases) values.push_back(to_text(each.body.metrics[name]));
  return values;
}

TEST(Layout, GivesTheTextbookCosts) {
  EXPECT_THAT(metric("predicted_cycles", layout({})), ElementsAre("1", "32"));
  EXPECT_THAT(metric("predicted_cycles", layout({{"pad", {"1,2"}}})),
              ElementsAre("1", "1", "1", "2"));
  EXPECT_THAT(metric("predicted_cycles", layout({{"element", {"8"}}})), ElementsAre("1", "8"));
  const AxisTexts operand{{"tile", {"64x64"}},
                          {"element", {"16"}},
                          {"access", {"ldmatrix"}},
                          {"swizzle", {"0,0,0", "2,3,3", "3,3,3"}}};
  EXPECT_THAT(metric("predicted_cycles", layout(operand)), ElementsAre("32", "8", "4"));
}

TEST(Layout, SwizzlesAsCuteDoes) {
  EXPECT_EQ((TileLayout{8, 64, 16, 0, {3, 3, 3}}.offset(5, 19)), 5 * 64 + (19 ^ 5 * 8));
  EXPECT_EQ((TileLayout{8, 8, 16, 0, {2, 0, -3}}.offset(1, 3)), (1 ^ 3) * 8 + 3);
}

TEST(Layout, AnyLayoutGivesEachElementAPlaceOfItsOwnWithinItsBytes) {
  std::mt19937 random(6);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  for (int trial = 0; trial < 200; ++trial) {
    const int bits = below(4);
    const TileLayout tile{1 + below(20),
                          1 + below(40),
                          32,
                          below(3),
                          {bits, below(4), (bits + below(3)) * (below(2) * 2 - 1)}};
    std::set<std::int64_t> places;
    for (std::int64_t i = 0; i < tile.rows * tile.columns; ++i)
      places.insert(tile.offset(i / tile.columns, i % tile.columns));
    EXPECT_EQ(std::ssize(places), tile.rows * tile.columns) << tile.name();
    EXPECT_LT(4 * *places.rbegin(), tile.bytes()) << tile.name();
  }
}

TEST(Layout, AWalkCoversItsTile) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 100; ++trial) {
    const TileLayout tile{static_cast<int>(1 + random() % 90),
                          static_cast<int>(2 + 2 * (random() % 90))};
    const TileAccess walk{trial % 2 == 0, {Direction::load, 64}};
    std::set<std::int64_t> vectors;
    for (std::int64_t request = 0; request < request_count(tile, walk, 32); ++request) {
      for (const std::int64_t vector : request_lanes(tile, walk, 32, request))
        vectors.insert(vector);
    }
    EXPECT_EQ(std::ssize(vectors), tile.rows * tile.columns / 2);
    EXPECT_EQ(*vectors.rbegin() + 1, std::ssize(vectors));
  }
}

TEST(Layout, ASuggestionFreesEveryAccess) {
  for (const AxisTexts& tiles : tiles_to_suggest_for()) {
    for (const PlannedCase& each : layout(tiles)) {
      EXPECT_EQ(each.body.metrics["conflict_degree"], Value(1)) << each.id;
      EXPECT_NE(each.body.metrics["layout"], Value("plain")) << each.id;
    }
  }
}

TEST(Layout, SuggestsTheCheapestOrSaysThatThereIsNone) {
  const auto suggest = [](const char* tile, const char* accesses) {
    return layout({{"tile", {tile}}, {"access", {accesses}}, {"suggest", {"on"}}})
        .front()
        .body.metrics;
  };
  EXPECT_EQ(suggest("32x32", "row").text("layout"), "plain");
  EXPECT_EQ(suggest("32x32", "row,column").text("layout"), "swizzle 5,0,5");
  EXPECT_EQ(suggest("32x32", "row,column").integer("extra_bytes"), 0);
  // A lane's four words stay together, so a column of single words meets only every fourth bank.
  EXPECT_EQ(suggest("32x32", "row:128,column")["frees_all"], Value(false));
  EXPECT_THAT(suggest("32x32", "row:128,column").text("advice"),
              HasSubstr("no padding or swizzle"));
  EXPECT_EQ(suggest("32x32", "row:128,column").text("layout"), "swizzle 3,2,3");
  // A warp does not run from the end of one column into the next.
  EXPECT_EQ(suggest("100x32", "row,column")["frees_all"], Value(true));
  EXPECT_EQ(suggest("33x17", "column").text("layout"), "plain");
}

TEST(Layout, FollowsAmdsLaneGroupsAndSkipsWhatItLacks) {
  const AxisTexts given{{"tile", {"64x64"}},
                        {"width", {"128"}},
                        {"suggest", {"on"}},
                        {"access", {"row,column,ldmatrix"}}};
  const auto cases = layout(given, "mi300x");
  EXPECT_THAT(metric("conflict_degree", cases), ElementsAre("1", "1", ""));
  EXPECT_EQ(cases[1].body.metrics["group_lanes"], Value(Integers{0, 1, 2, 3, 20, 21, 22, 23}));
  EXPECT_EQ(cases[2].body.skip_reason, "gfx942 has no ldmatrix");
  EXPECT_THAT(error_message_of([&] { return layout(given, "mi100"); }),
              HasSubstr("no lane groups"));
}

TEST(Layout, RefusesWhatNoKernelCouldDo) {
  const auto refusal = [](const AxisTexts& given) {
    return error_message_of([&] { return layout(given); });
  };
  EXPECT_THAT(refusal({{"tile", {"32"}}}), HasSubstr("--tile: '32' is not rows by columns"));
  EXPECT_THAT(refusal({{"tile", {"512x512"}}}), HasSubstr("has 227 KiB"));
  EXPECT_THAT(refusal({{"width", {"16"}}}), HasSubstr("less than an element"));
  EXPECT_THAT(refusal({{"width", {"128"}}, {"pad", {"1"}}}), HasSubstr("a multiple of 4"));
  EXPECT_THAT(refusal({{"width", {"128"}}, {"swizzle", {"3,1,3"}}}), HasSubstr("at least 2"));
  EXPECT_THAT(refusal({{"swizzle", {"3,3,2"}}}), HasSubstr("S must be at least B"));
  EXPECT_THAT(refusal({{"access", {"diagonal"}}}), HasSubstr("ldmatrix"));
  EXPECT_EQ(refusal({{"swizzle", {"3,3,3"}}, {"suggest", {"on"}}}),
            "give --swizzle or --suggest, not both");
}

TEST(Layout, DrawsLanesThatCollideInOneColumn) {
  const auto cases = layout({{"tile", {" 32X2 "}}, {"access", {"Column"}}});
  const auto drawing =
      bank_section(planned_result(card("h100-sxm"), cases.front())).value().drawing;
  EXPECT_THAT(drawing, ElementsAre(::testing::StartsWith("bank  0  1  2  3"),
                                   ::testing::StartsWith("lane  0  .  1  ."),
                                   ::testing::StartsWith("     16  . 17  .")));
}

}  // namespace
}  // namespace gpubench::testing
