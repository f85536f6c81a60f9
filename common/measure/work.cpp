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

Roof roof_of(const Device& device, const Work& work, double bytes, const MemoryLevel& level) {
  if (!work.flops) return {level.limit, {{"bound", level.name}}};
  Case both = on_roofline(device, work.type, *work.flops, bytes, level);
  both.metrics.update(
      {{"memory_roof", or_null(level.limit.at(std::nullopt).value)},
       {"compute_roof", or_null(arithmetic_limit(device, work.type).at(std::nullopt).value)}});
  return {both.limit, both.metrics};
}

void require_positive(const char* name, std::optional<double> amount) {
  constexpr double kMostWork = 1e18;
  if (amount && (std::isnan(*amount) || *amount < 1 || *amount > kMostWork))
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

  Case result{.unit = work.flops ? arithmetic_unit(work.type) : "B/s",
              .work = work.flops ? *work.flops : *work.bytes,
              .limit = arithmetic_limit(device, work.type),
              .metrics = {{"bound", "compute"}}};
  if (!work.bytes) return result;

  // A warm cache may hold any of the data, and a cold one the writes that the call ends with.
  const double bytes = *work.bytes;
  const auto cache_bytes = static_cast<double>(device.last_level_cache_bytes());
  const bool is_warm = work.cache == Cache::warm;
  const double cached = std::min(is_warm ? bytes : work.written_bytes.value_or(bytes), cache_bytes);
  const Roof with_cache = roof_of(device, work, bytes, level_with_cached(device, bytes, cached));
  const bool fits = is_warm && cached >= bytes;
  const Roof usual = fits ? with_cache : roof_of(device, work, bytes, {"DRAM", dram_limit(device)});
  result.limit = usual.limit;
  result.metrics = usual.metrics;
  if (!fits) result.higher_roof = with_cache;
  return result;
}

}  // namespace gpubench
