#include "common/gpu/vendor.hpp"
#include "tests/support/expect.hpp"

namespace gpubench::testing {
namespace {

TEST(Nvml, ReadsTheGpuAtTheGivenAddressAndNotItsNeighbour) {
  const gpu::Telemetry idle("0000:17:00.0");
  const gpu::Telemetry busy("0000:9B:00.0");
  EXPECT_THAT(idle.throttle_reasons(), IsEmpty());
  EXPECT_THAT(busy.throttle_reasons(), ElementsAre("power cap", "temperature (hardware)"));
  EXPECT_EQ(busy.sm_clock_hz(), 1755e6);
  EXPECT_EQ(busy.energy_joules(), 2.5);
  EXPECT_EQ(idle.energy_joules(), std::nullopt);
  EXPECT_EQ(busy.direct_link_to(idle), "NVLink");
  EXPECT_EQ(idle.direct_link_to(busy), "PCIe");
  EXPECT_EQ(idle.condition().ecc, std::nullopt);
  EXPECT_FALSE(idle.condition().partitioned);

  const Condition condition = busy.condition();
  EXPECT_EQ(condition.ecc, true);
  EXPECT_TRUE(condition.partitioned);
  EXPECT_EQ(condition.driver, "580.1");
  EXPECT_EQ(condition.link.generation, 4);
  EXPECT_EQ(condition.link.lanes, 8);
  EXPECT_EQ(condition.max_link.generation, 5);
  EXPECT_EQ(condition.max_link.lanes, 16);
  EXPECT_EQ(condition.power.watts, 500);
  EXPECT_TRUE(condition.power.is_lowered());
  EXPECT_FALSE(idle.condition().power.is_lowered());
}

TEST(Nvml, SeesOthersAtWorkOnlyWhereThereAreOthersAndWork) {
  EXPECT_FALSE(gpu::Telemetry("alone").condition().used_by_other_process);
  EXPECT_FALSE(gpu::Telemetry("held").condition().used_by_other_process);
  EXPECT_TRUE(gpu::Telemetry("shared").condition().used_by_other_process);
}

TEST(Nvml, KnowsNothingOfAGpuThatItCannotFind) {
  const gpu::Telemetry missing("0000:00:00.0");
  EXPECT_THAT(missing.throttle_reasons(), IsEmpty());
  EXPECT_EQ(missing.condition().link.lanes, std::nullopt);
}

}  // namespace
}  // namespace gpubench::testing
