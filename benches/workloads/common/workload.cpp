#include "benches/workloads/common/workload.hpp"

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
      // A rate measured on part of a batch is not comparable with one for the whole batch.
      const bool did_as_many = row.metrics["matrices"] == base.metrics["matrices"];
      if (row.value && base.value && did_as_many && std::ranges::all_of(base.params, agrees))
        row.metrics.set(metric, *row.value / *base.value);
    }
  }
}

}  // namespace gpubench
