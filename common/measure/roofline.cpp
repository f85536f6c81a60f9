#include "common/measure/roofline.hpp"

#include <fmt/format.h>

namespace gpubench {

double expected_flops(const Device& device, Arithmetic units) {
  return arithmetic_limit(device, units).at(std::nullopt).value.value_or(2e12);
}

Case on_roofline(const Device& device, Arithmetic units, double flops, double bytes,
                 const MemoryLevel& level) {
  const double intensity = flops / bytes;
  const auto roof_of = [&](const Limit& bandwidth) {
    return bandwidth.scaled(intensity, fmt::format("x {:.4g} FLOP/B", intensity));
  };
  const Limit compute = arithmetic_limit(device, units);
  const auto compute_peak = compute.at(std::nullopt).value;
  const auto memory_peak = roof_of(level.limit).at(std::nullopt).value;
  // A cache's rate may be unknown, but it lies between DRAM's and a few times that.
  constexpr double kMostCacheGain = 4;
  const auto least_memory_peak =
      memory_peak ? memory_peak : roof_of(dram_limit(device)).at(std::nullopt).value;

  Case result{.unit = "FLOP/s",
              .work = flops,
              .limit = roof_of(level.limit).or_lower(compute),
              .metrics = {{"bound", Null()}, {"flops_per_byte", intensity}}};
  if (compute_peak && compute_peak < least_memory_peak) {
    result.metrics.set("bound", "compute");
    if (!memory_peak) result.limit = compute;
  } else if (compute_peak && least_memory_peak &&
             (memory_peak || kMostCacheGain * *least_memory_peak < compute_peak)) {
    result.metrics.set("bound", level.name);
  }
  return result;
}

}  // namespace gpubench
