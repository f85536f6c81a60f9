// What the workloads of linear algebra share in planning and in concluding.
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

/// For a repeat that moves `bytes`: its time, and its rate in bytes.
void add_batch_time(Outcome& outcome, double bytes);

/// Gives each row, as `metric`, its value over that of the row of `kernel` whose other parameters
/// it shares, and whose number of `matrices`, if they have one.
void compare_with(std::span<Result> rows, const std::string& kernel, const std::string& metric);

inline void compare_with_vendor(std::span<Result> rows) {
  compare_with(rows, "vendor", "over_vendor");
}

}  // namespace gpubench
