#include "tests/support/expected_skips.hpp"

#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

/// Whether the skip passes without GPUBENCH_REQUIRE_GPU, and with it.
std::vector<bool> passes(const char* on, const Result& row, const Case& body = {.work = 10}) {
  return {is_expected_skip(card(on), {.body = body}, row, false),
          is_expected_skip(card(on), {.body = body}, row, true)};
}

TEST(Skips, PassWhenPlannedOrWhenTheGpuLacksTheFeature) {
  EXPECT_THAT(passes("h100-sxm", {}, {.skip_reason = "no second GPU"}), ElementsAre(true, true));
  const Result lack{.reason = "this GPU has no texture units"};
  EXPECT_THAT(passes("mi300x", lack), ElementsAre(true, true));
  EXPECT_THAT(passes("h100-sxm", lack), ElementsAre(false, false));
}

TEST(Skips, NeverPassForAnUnknownReason) {
  EXPECT_THAT(passes("mi300x", {.reason = "no perfect hash was found"}), ElementsAre(false, false));
}

TEST(Skips, ForALibraryOrForTimeFailWhenTheGpuIsRequired) {
  EXPECT_THAT(passes("h100-sxm", {.reason = "libcublas.so.13 was not found: install it"}),
              ElementsAre(true, false));
  EXPECT_THAT(passes("h100-sxm", {.metrics = {{"estimate", 1.0}}}), ElementsAre(true, false));
  EXPECT_THAT(passes("h100-sxm", {.metrics = {{"estimate", 1.0}, {"bound", "host"}}}),
              ElementsAre(true, true));
}

}  // namespace
}  // namespace gpubench::testing
