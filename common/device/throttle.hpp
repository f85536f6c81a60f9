// The driver's clock throttle reasons, as they are named in results.
#pragma once

#include <string_view>

namespace gpubench::throttle {

/// Software keeps the card within its power limit. Every healthy card does that under enough load.
inline constexpr const char* kPowerCap = "power cap";

inline constexpr const char* kHardwareSlowdown = "hardware slowdown";
inline constexpr const char* kSoftwareThermal = "temperature (software)";
inline constexpr const char* kHardwareThermal = "temperature (hardware)";
inline constexpr const char* kPowerBrake = "power brake";

/// Whether this reason occurs only on a card that overheats or has a bad power supply.
constexpr bool is_fault(std::string_view reason) {
  return reason == kHardwareSlowdown || reason == kSoftwareThermal || reason == kHardwareThermal ||
         reason == kPowerBrake;
}

}  // namespace gpubench::throttle
