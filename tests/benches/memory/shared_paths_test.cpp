#include "benches/list.hpp"
#include "benches/memory/per_sm.hpp"
#include "reports/pages/detail_sections.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

Case shmem(const char* name, const char* mode, const char* width) {
  return plan(shmem_benchmark(), card(name), {{"mode", {mode}}, {"width", {width}}}).front().body;
}

TEST(SharedPaths, ANarrowAccessTakesAsLongAsAWord) {
  const Peak hopper = shmem("h100-sxm", "load", "8").limit.at(std::nullopt);
  EXPECT_EQ(hopper.formula, "132 SMs x 32 B/clk x 1980 MHz");
  EXPECT_EQ(hopper.standing, Standing::measured);
  EXPECT_EQ(shmem("a100-40gb", "load", "16").limit.at(std::nullopt).standing, Standing::inferred);
}

TEST(SharedPaths, ThatAChipLacksAreSkippedWithTheReason) {
  EXPECT_EQ(shmem("v100", "ldmatrix", "128").skip_reason, "sm_70 has no ldmatrix");
  EXPECT_EQ(shmem("t4", "ldmatrix", "128").skip_reason, std::nullopt);
  EXPECT_EQ(shmem("l4", "cluster", "32").skip_reason, "sm_89 has no clusters");
  EXPECT_EQ(shmem("b200", "cluster", "32").skip_reason, std::nullopt);
  EXPECT_EQ(shmem("mi300x", "shuffle", "32").skip_reason, std::nullopt);
  EXPECT_EQ(shmem("h200", "shuffle", "64").skip_reason, "shuffle does not support this width");
  const auto staging =
      plan(staging_benchmark(), card("a100-40gb"), {{"depth", {"1"}}, {"tile", {"4KiB"}}});
  EXPECT_EQ(staging[1].body.skip_reason, std::nullopt);
  EXPECT_EQ(staging[2].body.skip_reason, "sm_80 has no bulk copy engine");
}

TEST(PerSm, NamesTheSlowSmAndSaysWhenSomeAreMissing) {
  const std::vector<BlockSpan> blocks{{0, 100, 200}, {7, 100, 300}, {0, 110, 200}, {7, 120, 500}};
  Outcome outcome({}, {});
  add_per_sm(rates_by_sm(blocks, 1000, 1e9), 3, outcome);
  EXPECT_EQ(outcome.metrics["per_sm"], Value(Reals{20e9, 5e9}));
  EXPECT_THAT(outcome.warnings, ElementsAre(HasSubstr("only 2 of the 3")));
  EXPECT_THAT(per_sm_section({.unit = "B/s", .metrics = outcome.metrics}).value().notes,
              ElementsAre(HasSubstr("the slowest is SM 7")));
}

}  // namespace
}  // namespace gpubench::testing
