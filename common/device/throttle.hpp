// The reasons for which a driver holds the clock down, as results name them.
#pragma once

#include <string_view>

namespace gpubench::throttle {

/// Software keeps the card within its power limit. Every healthy card does that under enough load.
inline constexpr const char* kPowerCap = "power cap";

inline constexpr const char* kHardwareSlowdown = "hardware slowdown";
inline constexpr const char* kSoftwareThermal = "temperature (software)";
inline constexpr const char* kHardwareThermal = "temperature (hardware)";
inline constexpr const char* kPowerBrake = "power brake";

/// Whether only a card that is too hot, or badly supplied with power, gives this reason.
constexpr bool is_fault(std::string_view reason) {
  return reason == kHardwareSlowdown || reason == kSoftwareThermal || reason == kHardwareThermal ||
         reason == kPowerBrake;
}

}  // namespace gpubench::throttle
