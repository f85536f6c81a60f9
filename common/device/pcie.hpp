// The PCIe links between a GPU and the host's processor.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/device/device.hpp"

namespace gpubench {

/// One link, from a device up to the port above it.
struct PcieHop {
  std::string port;    ///< Its PCI address.
  PcieLink trained;    ///< As it runs now.
  PcieLink supported;  ///< The most that both of its ends can do.
};

struct PciePath {
  PcieLink link;  ///< The GPU's own, by its driver.
  /// From the GPU upwards, as far as real ports can be seen. A virtual machine may show none.
  std::vector<PcieHop> hops;
};

std::vector<PcieHop> read_pcie_hops(const std::string& pci_address,
                                    const std::filesystem::path& devices = "/sys/bus/pci/devices");

std::optional<int> pcie_generation(double gigatransfers);

/// In lanes of the first generation, each later one being about twice as fast. Zero if unknown.
int capacity(PcieLink link);

}  // namespace gpubench
