// What one warp's request to shared memory costs, from the table alone.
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
  int bank = 0;  ///< The first of those that the lane's access covers.
  int pass = 0;  ///< In which its group serves it, from 0.
};

struct BankPrediction {
  double cycles = 0;
  int wavefronts = 0;  ///< Passes through the banks.
  int replays = 0;     ///< Those of them that conflicts cause.
  /// The most rows of one bank that any group of lanes needs. 1 is free of conflicts.
  int conflict_degree = 0;
  /// That of the weakest fact that the prediction rests on.
  Provenance from;
  std::vector<LanePlace> worst_group;
};

/// `lanes` holds the element that each lane touches, in units of the access's width, or
/// kIdleLane. Empty when the table lacks a fact that the answer needs.
std::optional<BankPrediction> predict_request(const Architecture& chip, Access access,
                                              std::span<const std::int64_t> lanes);

}  // namespace gpubench
