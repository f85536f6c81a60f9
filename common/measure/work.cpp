#include "common/measure/work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/measure/roofline.hpp"

namespace gpubench {
namespace {

/// The roof of a call that moves `bytes`, of which the cache may spare DRAM `cached`.
MemoryLevel level_with_cached(const Device& device, double bytes, double cached) {
  const Limit l2 = l2_limit_or_reference(device);
  if (cached >= bytes) return {"L2", l2};
  const Limit dram = dram_limit(device).scaled(
      bytes / (bytes - cached),
      fmt::format("x {:.3g}, as {} may stay in the cache", bytes / (bytes - cached),
                  format_bytes(std::llround(cached))));
  return {"L2+DRAM", l2.at(std::nullopt).value ? dram.or_lower(l2) : dram};
}

MemoryLevel level_of(const Device& device, const Work& work, double bytes) {
  const auto cache_bytes = static_cast<double>(device.last_level_cache_bytes());
  MemoryLevel level = memory_level(device, std::llround(bytes));
  if (work.cache == Cache::cold) return {"DRAM", dram_limit(device)};
  if (level.name == "DRAM" || level.name == "L3") return level;
  return level_with_cached(device, bytes, cache_bytes);
}

void require_positive(const char* name, std::optional<double> amount) {
  constexpr double kMostWork = 1e18;
  if (amount && !(*amount >= 1 && *amount <= kMostWork))
    throw InputError(fmt::format("{} must be from 1 to 1e18, and is {}", name, *amount));
}

}  // namespace

void require_valid(const Work& work) {
  require_positive("bytes", work.bytes);
  require_positive("flops", work.flops);
}

Case case_of(const Device& device, const Work& work) {
  require_valid(work);
  if (!work.bytes && !work.flops)
    return {.unit = "s", .work = 1, .limit = Limit::unknown("neither bytes nor flops are given")};

  const Limit compute = arithmetic_limit(device, work.type);
  Case result{.unit = arithmetic_unit(work.type),
              .work = work.flops.value_or(0),
              .limit = compute,
              .metrics = {{"bound", "compute"}}};
  if (!work.bytes) return result;
  const MemoryLevel level = level_of(device, work, *work.bytes);
  if (!work.flops)
    return {.work = *work.bytes, .limit = level.limit, .metrics = {{"bound", level.name}}};

  const Case roofs = on_roofline(device, work.type, *work.flops, *work.bytes, level);
  result.limit = roofs.limit;
  result.metrics = roofs.metrics;
  result.metrics.update({{"memory_roof", or_null(level.limit.at(std::nullopt).value)},
                         {"compute_roof", or_null(compute.at(std::nullopt).value)}});
  return result;
}

}  // namespace gpubench
