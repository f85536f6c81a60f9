// Measures the cycles of one warp's shared-memory request, and compares them with the bank model.
// Every warp of an SM repeats the request, so the result is throughput and not latency. Bytes are
// counted per lane, so a broadcast word counts once for each lane that receives it.
#pragma once

#include "benches/memory/shared/traffic.hpp"

namespace gpubench {

Integers strided_lanes(const Device& device, std::int64_t stride);

/// `lanes` may hold the requests of several warps, if the model gives them all the same cost.
SharedTraffic request_traffic(const Device& device, SharedMode mode, int bits, Integers lanes);

Case request_case(const Device& device, const SharedTraffic& traffic);

/// The table columns for the metrics that `request_case` sets.
std::vector<Quantity> request_metrics();

}  // namespace gpubench
