// Predicts the cost of one warp's shared-memory request from the architecture table alone.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/device/architecture.hpp"

namespace gpubench {

inline constexpr std::int64_t kIdleLane = -1;

struct LanePlace {
  int lane = 0;
  int bank = 0;  ///< The first bank that the lane's access covers.
  int pass = 0;  ///< The pass that serves the lane, counted from 0 within its group.
};

struct BankPrediction {
  double cycles = 0;
  int wavefronts = 0;  ///< Passes through the banks.
  int replays = 0;     ///< The wavefronts that bank conflicts cause.
  /// The most rows of one bank that any group of lanes needs. 1 is free of conflicts.
  int conflict_degree = 0;
  /// The provenance of the least trusted fact that the prediction uses.
  Provenance from;
  std::vector<LanePlace> worst_group;
};

/// `lanes` holds the element that each lane touches, in units of the access's width, or
/// kIdleLane. Empty when the table lacks a fact that the answer needs.
std::optional<BankPrediction> predict_request(const Architecture& chip, Access access,
                                              std::span<const std::int64_t> lanes);

}  // namespace gpubench
