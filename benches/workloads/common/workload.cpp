#include "benches/workloads/common/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpubench {

Axis real_type_axis(std::string defaults) {
  return {.name = "type",
          .help = "The precision",
          .choices = {"fp32", "fp64"},
          .defaults = std::move(defaults)};
}

Arithmetic matrix_units(const Device& device, Arithmetic real) {
  const auto peak = [&](Arithmetic units) {
    return arithmetic_limit(device, units).at(std::nullopt).value;
  };
  return real == Arithmetic::fp64 && peak(Arithmetic::tensor_fp64) > peak(real)
             ? Arithmetic::tensor_fp64
             : real;
}

double expected_flops(const Device& device, Arithmetic units) {
  return arithmetic_limit(device, units).at(std::nullopt).value.value_or(2e12);
}

Case on_roofline(const Device& device, Arithmetic units, double flops, double bytes,
                 const MemoryLevel& level) {
  const double intensity = flops / bytes;
  const auto roof_of = [&](const Limit& bandwidth) {
    return bandwidth.scaled(intensity, fmt::format("x {:.3g} FLOP/B", intensity),
                            Basis::theoretical);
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

void add_batch_time(Outcome& outcome, double bytes) {
  if (!outcome.timing.seconds) return;
  const double seconds = outcome.timing.seconds->median;
  outcome.metrics.update({{"batch_seconds", seconds}, {"bytes_per_second", bytes / seconds}});
}

void compare_with(std::span<Result> rows, const std::string& kernel, const std::string& metric) {
  for (const Result& base : rows) {
    if (base.params["kernel"] != Value(kernel) || base.status != Status::passed) continue;
    for (Result& row : rows) {
      const auto agrees = [&](const Fields::Entry& param) {
        return param.first == "kernel" || row.params[param.first] == param.second;
      };
      if (row.value && base.value && std::ranges::all_of(base.params, agrees))
        row.metrics.set(metric, *row.value / *base.value);
    }
  }
}

}  // namespace gpubench
