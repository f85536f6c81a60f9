// The PCIe links between a GPU and the host's processor.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/device/device.hpp"

namespace gpubench {

/// One link, from a device up to the port above it.
struct PcieHop {
  std::string port;    ///< The port's PCI address.
  PcieLink trained;    ///< The current generation and width.
  PcieLink supported;  ///< The most that both ends support.
};

struct PciePath {
  PcieLink link;  ///< The GPU's own link, as its driver reports it.
  /// The links from the GPU to the CPU, as far as real ports are visible. A VM may show none.
  std::vector<PcieHop> hops;
};

std::vector<PcieHop> read_pcie_hops(const std::string& pci_address,
                                    const std::filesystem::path& devices = "/sys/bus/pci/devices");

std::optional<int> pcie_generation(double gigatransfers);

/// The link's bandwidth in PCIe 1 lanes, taking each generation as twice the last. Zero if unknown.
int capacity(PcieLink link);

}  // namespace gpubench
