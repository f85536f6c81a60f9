// Helpers that the linear-algebra workloads share, for planning cases and comparing their results.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "common/measure/roofline.hpp"

namespace gpubench {

/// Device memory that is left to the vendor's libraries, for their code and workspaces.
inline constexpr std::int64_t kLibraryBytes = std::int64_t{256} << 20;

/// `--type`: fp32 or fp64.
Axis real_type_axis(std::string defaults = "");

constexpr std::int64_t bytes_of(Arithmetic real) { return real == Arithmetic::fp32 ? 4 : 8; }

/// The fastest units that multiply matrices at this precision.
Arithmetic matrix_units(const Device& device, Arithmetic real);

/// Adds the metrics `batch_seconds` and `bytes_per_second`, for a repeat that moves `bytes`.
void add_batch_time(Outcome& outcome, double bytes);

/// Sets `metric` to each row's value divided by that of the baseline row. The baseline uses
/// `kernel`, and has the same other parameters and the same number of `matrices`, if any.
void compare_with(std::span<Result> rows, const std::string& kernel, const std::string& metric);

inline void compare_with_vendor(std::span<Result> rows) {
  compare_with(rows, "vendor", "over_vendor");
}

}  // namespace gpubench
