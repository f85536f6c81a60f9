// Instructions that only some NVIDIA chips have. PTX defines each for every later chip too, so they
// follow from the architecture's number and need no entry in the table.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

#include "common/base/enum_names.hpp"
#include "common/device/device.hpp"

namespace gpubench {

enum class Feature : std::uint8_t {
  none,
  ldmatrix,
  async_copy,
  bulk_copy,
  clusters,
  device_launch,
  fp64_mma
};
constexpr auto names_of(Feature /*tag*/) {
  return std::array{"",
                    "ldmatrix",
                    "cp.async",
                    "bulk copy engine",
                    "clusters",
                    "dynamic parallelism",
                    "fp64 mma.sync"};
}

/// The first compute capability that has `feature`, such as 75 for sm_75.
constexpr int first_arch_with(Feature feature) {
  return std::array{0, 75, 80, 90, 90, 35, 80}[static_cast<std::size_t>(feature)];
}

/// Why a case that needs `feature` is skipped on this device, if it is.
inline std::optional<std::string> missing_feature_reason(Feature feature, const Device& device) {
  const std::string& arch = device.reported.arch;
  int number = 0;
  if (arch.starts_with("sm_")) std::from_chars(arch.data() + 3, arch.data() + arch.size(), number);
  if (number >= first_arch_with(feature)) return std::nullopt;
  return arch + " has no " + name_of(feature);
}

}  // namespace gpubench
