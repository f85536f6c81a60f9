#include "common/device/pcie.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

/// `kind` is "current" or "max". The files hold "16.0 GT/s PCIe" or "Unknown", and "16".
PcieLink read_link(const fs::path& device, const std::string& kind) {
  double gigatransfers = 0;
  int lanes = 0;
  std::ifstream(device / (kind + "_link_speed")) >> gigatransfers;
  std::ifstream(device / (kind + "_link_width")) >> lanes;
  constexpr int kMostLanes = 32;
  if (lanes < 1 || lanes > kMostLanes) return {};
  return {pcie_generation(gigatransfers), lanes};
}

/// Detects a hypervisor's emulated port, whose link speed says nothing about the real link.
bool is_emulated(const fs::path& port) {
  // QEMU, VMware, Microsoft, Amazon and Google.
  constexpr std::array kHypervisors{"0x1b36", "0x15ad", "0x1414", "0x1d0f", "0x1ae0"};
  std::string vendor;
  std::ifstream(port / "vendor") >> vendor;
  return std::ranges::count(kHypervisors, vendor) > 0;
}

}  // namespace

std::optional<int> pcie_generation(double gigatransfers) {
  constexpr std::array kSpeeds{2.5, 5.0, 8.0, 16.0, 32.0, 64.0};
  const auto* const found = std::ranges::find(kSpeeds, gigatransfers);
  if (found == kSpeeds.end()) return std::nullopt;
  return static_cast<int>(found - kSpeeds.begin()) + 1;
}

int capacity(PcieLink link) {
  return link.generation > 0 && link.lanes ? *link.lanes << (link.generation.value() - 1) : 0;
}

std::vector<PcieHop> read_pcie_hops(const std::string& pci_address, const fs::path& devices) {
  std::vector<PcieHop> hops;
  std::error_code absent;
  // In sysfs, a device's folder is inside its port's folder. The parent of a switch's downstream
  // port is the switch's upstream port, which is the device end of the next link.
  for (fs::path device = fs::canonical(devices / lowercase(pci_address), absent);;
       device = device.parent_path().parent_path()) {
    const fs::path port = device.parent_path();
    const PcieLink trained = read_link(port, "current");
    const PcieLink below = read_link(device, "max");
    const PcieLink above = read_link(port, "max");
    if (absent || is_emulated(port) ||
        std::min({capacity(trained), capacity(below), capacity(above)}) == 0)
      return hops;
    hops.push_back(
        {port.filename(),
         trained,
         {std::min(below.generation, above.generation), std::min(below.lanes, above.lanes)}});
  }
}

}  // namespace gpubench
