// The cycles that one warp's request takes, beside the bank model's prediction. Every warp of an SM
// repeats such a request, so the figure is throughput and not latency. The bytes counted are those
// that the lanes ask for, which a broadcast multiplies.
#pragma once

#include "benches/memory/shared/traffic.hpp"

namespace gpubench {

Integers strided_lanes(const Device& device, std::int64_t stride);

/// `lanes` may hold the requests of several warps, if the model gives them all the same cost.
SharedTraffic request_traffic(const Device& device, SharedMode mode, int bits, Integers lanes);

Case request_case(const Device& device, const SharedTraffic& traffic);

/// The columns of such a case.
std::vector<Quantity> request_metrics();

}  // namespace gpubench
