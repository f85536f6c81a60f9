#include "benches/list.hpp"
#include "common/base/quantities.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

std::vector<std::string> parsed(const Axis& axis, const std::vector<std::string>& texts) {
  std::vector<std::string> values;
  for (const Value& value : parse_values(axis, texts)) values.push_back(to_text(value));
  return values;
}

const Axis kStride{.name = "stride", .kind = Axis::Kind::index, .most = 100'000};
const Axis kSize{.name = "size", .kind = Axis::Kind::bytes, .least = 1};

TEST(Axis, TakesListsAndRangesWithoutRepeats) {
  EXPECT_THAT(parsed(kStride, {" 7 , 1..3,2", "08\r\n"}), ElementsAre("7", "1", "2", "3", "8"));
  EXPECT_THAT(parsed(kSize, {"1KiB..5kib"}), ElementsAre("1024", "2048", "4096", "5120"));
  EXPECT_THAT(parsed(width_axis(), {"All"}), ElementsAre("32", "64", "128"));
  EXPECT_THAT(parsed(width_axis(), {"64..128"}), ElementsAre("64", "128"));
}

TEST(Axis, NamesIgnoreLetterCase) {
  EXPECT_THAT(parsed(banks_benchmark().axes[0], {"Store,LOAD"}), ElementsAre("store", "load"));
}

TEST(Axis, BadValuesAreNamed) {
  const auto refusal = [](const Axis& axis, const std::string& text) {
    return error_message_of([&] { return parse_values(axis, {text}); });
  };
  EXPECT_EQ(refusal(width_axis(), "48"), "--width: unknown value '48'; choose from 32, 64, 128");
  EXPECT_THAT(refusal(kStride, "1,,2"), HasSubstr("a value is missing"));
  EXPECT_THAT(refusal(kStride, "-1"), HasSubstr("'-1' is not a whole number"));
  EXPECT_THAT(refusal(kStride, "1.5"), HasSubstr("'1.5' is not a whole number"));
  EXPECT_THAT(refusal(kStride, "5..2"), HasSubstr("runs backwards"));
  EXPECT_THAT(refusal(kStride, "100001"), HasSubstr("outside the range 0 to 100000"));
  EXPECT_THAT(refusal(kStride, "0..100000"), HasSubstr("over 10000 values"));
  EXPECT_THAT(refusal(kStride, "99999999999999999999"), HasSubstr("too large"));
  for (const char* size : {"nan", "inf", "-4GB", "4 parsecs", "GiB", "1e30", "0"}) {
    EXPECT_THAT(refusal(kSize, size), AllOf(StartsWith("--size: "), HasSubstr(size)));
  }
}

TEST(Quantities, SizesAndTimesTakeUnits) {
  EXPECT_EQ(parse_bytes("4GB"), 4'000'000'000);
  EXPECT_EQ(parse_bytes("256 mib"), 256 << 20);
  EXPECT_EQ(parse_bytes("1.5G"), 3 << 29);
  EXPECT_EQ(parse_bytes("17179869188"), 17'179'869'188);
  EXPECT_DOUBLE_EQ(parse_seconds("500ms"), 0.5);
  EXPECT_DOUBLE_EQ(parse_seconds("2"), 2);
}

TEST(Selection, GivesEveryCombinationAStableId) {
  std::vector<std::string> ids;
  for (const auto& each : plan(shmem_benchmark(), card("h100-sxm"),
                               {{"mode", {"load,mixed"}}, {"width", {"32", "128"}}})) {
    ids.push_back(each.id);
    EXPECT_EQ(each.params.integer("threads"), 1024);
  }
  EXPECT_THAT(ids, ElementsAre("shmem/mode=load/width=32", "shmem/mode=load/width=128",
                               "shmem/mode=mixed/width=32", "shmem/mode=mixed/width=128"));
}

TEST(Selection, OneAxisCanReplaceAnother) {
  const auto cases = plan(banks_benchmark(), card("h100-sxm"), {{"lanes", {"0..31", "1..32"}}});
  ASSERT_EQ(cases.size(), 12U);
  EXPECT_FALSE(cases[0].params.has("stride"));
  EXPECT_EQ(error_message_of([] {
              return Selection(banks_benchmark(), {{"lanes", {"0..31"}}, {"stride", {"1"}}});
            }),
            "give --stride or --lanes, not both");
}

TEST(Selection, RefusesTooManyCases) {
  EXPECT_THAT(
      error_message_of([] { return Selection(banks_benchmark(), {{"stride", {"0..2000"}}}); }),
      HasSubstr("over 10000 cases"));
}

}  // namespace
}  // namespace gpubench::testing
