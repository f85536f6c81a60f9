#include <unistd.h>

#include <fstream>

#include "benches/list.hpp"
#include "common/device/numa.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

std::vector<PlannedCase> plan_direction(const Device& device, const std::string& direction) {
  return plan(transfer_benchmark(), device, {{"direction", {direction}}});
}

TEST(Transfer, IsJudgedByTheNegotiatedLink) {
  Device device = card("h100-sxm");
  device.condition = {.link = {4, 8}, .max_link = {5, 16}};
  const auto peak = [&](const char* direction) {
    return plan_direction(device, direction).front().body.limit.at(std::nullopt).value;
  };
  EXPECT_NEAR(peak("to-host").value(), 15.754e9, 1e6);
  EXPECT_NEAR(peak("both").value(), 31.508e9, 1e6);
  device.condition.coherent_host_link = true;
  EXPECT_EQ(peak("to-host"), std::nullopt);
}

TEST(Transfer, HasARowForEachPeerOrOneThatIsSkipped) {
  Device device = card("h100-sxm");
  EXPECT_EQ(plan_direction(device, "peer").front().body.skip_reason, "there is no second GPU");
  device.condition.peers = {{1, "NVLink"}, {2, "host"}};
  const auto cases = plan_direction(device, "peer");
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].id, "transfer/direction=peer/peer=1/engine=copy/size=67108864");
  EXPECT_EQ(to_text(cases[0].body.metrics["link"]), "NVLink");
  EXPECT_EQ(to_text(cases[1].body.metrics["link"]), "host");
  EXPECT_THAT(
      error_message_of([&] { return plan(transfer_benchmark(), device, {{"peer", {"0"}}}); }),
      HasSubstr("--peer: 0 is not another GPU"));
}

TEST(Transfer, RefusesToPinMostOfTheHost) {
  Device device = card("h100-sxm");
  device.condition.host_bytes = std::int64_t{16} << 30;
  EXPECT_THAT(
      error_message_of([&] { return plan(transfer_benchmark(), device, {{"size", {"5GiB"}}}); }),
      HasSubstr("needs 10 GiB, which is over half"));
}

class Numa : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(devices); }

  void describe_gpu(const std::string& node, const std::string& cpus) const {
    std::filesystem::create_directories(devices / "0000:9b:00.0");
    std::ofstream(devices / "0000:9b:00.0/numa_node") << node << '\n';
    std::ofstream(devices / "0000:9b:00.0/local_cpulist") << cpus << '\n';
  }

  static int allowed_cpus() {
    cpu_set_t cpus{};
    sched_getaffinity(0, sizeof(cpus), &cpus);
    return CPU_COUNT(&cpus);
  }

  std::filesystem::path devices =
      std::filesystem::temp_directory_path() / ("gpubench-numa-" + std::to_string(getpid()));
  int before = allowed_cpus();
};

TEST_F(Numa, BindsToTheGpusCpusAndLetsGoAgain) {
  describe_gpu("0", "1020-1023," + std::to_string(sched_getcpu()));
  {
    const NumaBinding binding("0000:9B:00.0", devices);
    EXPECT_EQ(binding.node(), 0);
    EXPECT_EQ(allowed_cpus(), 1);
  }
  EXPECT_EQ(allowed_cpus(), before);
}

TEST_F(Numa, ANodeWithoutCpusOrNoNodeAtAllStopsNothing) {
  for (const char* node : {"63", "-1", ""}) {
    describe_gpu(node, "");
    const NumaBinding binding("0000:9B:00.0", devices);
    EXPECT_EQ(binding.node(), std::nullopt);
    EXPECT_EQ(allowed_cpus(), before);
  }
  EXPECT_EQ(NumaBinding(std::nullopt, devices).node(), std::nullopt);
}

}  // namespace
}  // namespace gpubench::testing
