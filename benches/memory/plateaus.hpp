#pragma once

#include <cstdint>
#include <span>

#include "common/measure/result.hpp"

namespace gpubench {

/// Finds where a curve against `size` is flat, for each level of memory. Each row on a plateau gets
/// the metrics `plateau` (the level), `plateau_value` and `plateau_end_bytes`. Rows form a curve
/// when all their other parameters agree.
void name_plateaus(std::span<Result> rows);

/// Between runs, physical addresses change. That matters a little anywhere in a cache, and more
/// when it is nearly full.
constexpr double edge_variability(std::int64_t bytes, std::int64_t cache_bytes) {
  if (bytes > 2 * cache_bytes) return 0;
  return 3 * bytes > cache_bytes ? 0.2 : 0.04;
}

/// At a cache's brim, where the host's driver put the pages decides how much fits, by 30% and more.
constexpr LimitedBy edge_limit(std::int64_t bytes, std::int64_t cache_bytes) {
  const bool at_brim = 10 * bytes > 9 * cache_bytes && 10 * bytes < 11 * cache_bytes;
  return at_brim ? LimitedBy::host : LimitedBy::gpu;
}

}  // namespace gpubench
