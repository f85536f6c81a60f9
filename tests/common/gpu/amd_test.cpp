#include "common/gpu/vendor.hpp"
#include "tests/support/expect.hpp"

namespace gpubench::testing {
namespace {

TEST(RocmSmi, ReadsTheGpuAtTheGivenAddress) {
  const gpu::Telemetry busy("0001:c1:00.2");
  EXPECT_THAT(busy.throttle_reasons(), ElementsAre("status 0x10"));
  EXPECT_EQ(busy.sm_clock_hz(), 1700e6);
  EXPECT_EQ(busy.energy_joules(), 30.5);
  EXPECT_EQ(busy.direct_link_to(gpu::Telemetry("0000:c1:00.0")), "XGMI");

  const Condition condition = busy.condition();
  EXPECT_EQ(condition.ecc, true);
  EXPECT_TRUE(condition.partitioned);
  EXPECT_EQ(condition.driver, "6.8.5");
  EXPECT_EQ(condition.link.generation, 4);
  EXPECT_EQ(condition.link.lanes, 8);
  EXPECT_EQ(condition.power.watts, 500);
  EXPECT_EQ(condition.power.default_watts, 750);
}

TEST(RocmSmi, WhatAGpuLacksIsUnknownAndNotAllOnes) {
  const gpu::Telemetry plain("0000:c1:00.0");
  EXPECT_THAT(plain.throttle_reasons(), IsEmpty());
  EXPECT_FALSE(plain.sm_clock_hz() || plain.energy_joules() || plain.condition().link.lanes);
  EXPECT_EQ(plain.condition().ecc, false);
  EXPECT_FALSE(plain.condition().partitioned);
  EXPECT_EQ(gpu::Telemetry("0000:03:00.0").condition().ecc, std::nullopt);
}

}  // namespace
}  // namespace gpubench::testing
