#include "common/device/pcie.hpp"

#include <unistd.h>

#include <fstream>

#include "reports/gates/link_health.hpp"
#include "tests/support/expect.hpp"

namespace gpubench::testing {
namespace {

namespace fs = std::filesystem;

/// A tree like sysfs, which grows from the root complex down to the GPU.
class Pcie : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root); }

  /// Each link is a speed and a width, as the kernel writes them.
  void add(const std::string& address, const std::array<const char*, 2>& max,
           const std::array<const char*, 2>& current, const char* vendor = "0x8086") {
    fs::create_directories(last /= address);
    fs::create_directory_symlink(last, root / address);
    std::ofstream(last / "vendor") << vendor << '\n';
    std::ofstream(last / "max_link_speed") << max[0] << " GT/s PCIe\n";
    std::ofstream(last / "max_link_width") << max[1] << '\n';
    std::ofstream(last / "current_link_speed") << current[0] << " GT/s PCIe\n";
    std::ofstream(last / "current_link_width") << current[1] << '\n';
  }

  std::optional<LinkFinding> judge_gpu(const std::array<const char*, 2>& current, PcieLink link) {
    add("0000:9b:00.0", {"32.0", "16"}, current, "0x10de");
    return judge_link(condition, {link, read_pcie_hops("0000:9B:00.0", root)});
  }

  fs::path root = fs::temp_directory_path() / ("gpubench-pcie-" + std::to_string(getpid()));
  fs::path last = root / "pci0000:97";
  Condition condition{.max_link = {5, 16}};
};

TEST_F(Pcie, AFullLinkGetsNoWord) {
  add("0000:97:01.0", {"32.0", "16"}, {"32.0", "16"});
  EXPECT_FALSE(judge_gpu({"32.0", "16"}, {5, 16}));
}

TEST_F(Pcie, ALinkThatTrainedBelowBothItsEndsIsAFault) {
  add("0000:97:01.0", {"32.0", "16"}, {"32.0", "8"});
  const LinkFinding found = judge_gpu({"32.0", "8"}, {5, 8}).value();
  EXPECT_TRUE(found.is_fault);
  EXPECT_EQ(found.text,
            "the link at port 0000:97:01.0 trained at PCIe 5 x8, and its ends support PCIe 5 x16");
}

TEST_F(Pcie, SoIsOneAboveASwitch) {
  add("0000:97:01.0", {"16.0", "16"}, {"8.0", "16"});
  add("0000:98:00.0", {"32.0", "16"}, {"8.0", "16"});
  add("0000:99:00.0", {"32.0", "16"}, {"32.0", "16"});
  const LinkFinding found = judge_gpu({"32.0", "16"}, {5, 16}).value();
  EXPECT_TRUE(found.is_fault);
  EXPECT_THAT(found.text, HasSubstr("0000:97:01.0 trained at PCIe 3 x16"));
}

TEST_F(Pcie, ANarrowSlotIsOnlyNamed) {
  add("0000:97:01.0", {"16.0", "8"}, {"16.0", "8"});
  const LinkFinding found = judge_gpu({"16.0", "8"}, {4, 8}).value();
  EXPECT_FALSE(found.is_fault);
  EXPECT_THAT(found.text, HasSubstr("is built for PCIe 4 x8"));
}

TEST_F(Pcie, SoIsALinkWhosePortsAreHidden) {
  const LinkFinding found = judge_gpu({"32.0", "8"}, {5, 8}).value();
  EXPECT_FALSE(found.is_fault);
  EXPECT_THAT(found.text, HasSubstr("cannot be seen"));
}

TEST_F(Pcie, AnEmulatedPortCountsAsHidden) {
  add("0000:00:02.0", {"32.0", "32"}, {"32.0", "8"}, "0x1b36");
  EXPECT_FALSE(judge_gpu({"32.0", "8"}, {5, 8}).value().is_fault);
}

TEST_F(Pcie, AGpuThatReachesItsHostAnotherWayIsNotJudgedByIt) {
  condition.coherent_host_link = true;
  add("0000:97:01.0", {"32.0", "16"}, {"16.0", "1"});
  EXPECT_FALSE(judge_gpu({"16.0", "1"}, {4, 1}));
}

}  // namespace
}  // namespace gpubench::testing
