#pragma once

#include <cstdint>
#include <span>

#include "common/measure/result.hpp"

namespace gpubench {

/// Finds where a curve against `size` is flat, for each level of memory. Each row on a plateau gets
/// the metrics `plateau` (the level), `plateau_value` and `plateau_end_bytes`. Rows form a curve
/// when all their other parameters agree.
void name_plateaus(std::span<Result> rows);

/// Expected run-to-run variation from changing physical addresses. It is small for a working set
/// well inside the cache, and larger for one near the cache's size.
constexpr double edge_variability(std::int64_t bytes, std::int64_t cache_bytes) {
  if (bytes > 2 * cache_bytes) return 0;
  return 3 * bytes > cache_bytes ? 0.2 : 0.04;
}

/// Within 10% of the cache's size, the driver's page placement changes how much fits by 30% or
/// more, so the result depends on the host.
constexpr LimitedBy edge_limit(std::int64_t bytes, std::int64_t cache_bytes) {
  const bool near_capacity = 10 * bytes > 9 * cache_bytes && 10 * bytes < 11 * cache_bytes;
  return near_capacity ? LimitedBy::host : LimitedBy::gpu;
}

}  // namespace gpubench
