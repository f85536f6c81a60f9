#pragma once

#include <optional>
#include <string>

#include "common/device/pcie.hpp"

namespace gpubench {

struct LinkFinding {
  bool is_fault = false;  ///< If false, the finding is only informational.
  std::string text;
};

/// Whether the GPU's path to the host trained below what the card and its ports support.
std::optional<LinkFinding> judge_link(const Condition& condition, const PciePath& path);

}  // namespace gpubench
