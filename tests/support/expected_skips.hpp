// Decides which skipped rows a GPU test accepts.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "common/measure/plan.hpp"
#include "tools/cli/environment.hpp"

namespace gpubench::testing {

/// The variable is set on a machine that is meant to run everything.
inline bool gpu_is_required() { return environment("GPUBENCH_REQUIRE_GPU") == "1"; }

/// Returns the estimated time of one repeat, for a row that was skipped as too long.
inline std::optional<double> estimated_seconds(const PlannedCase& planned, const Result& row) {
  const std::optional<double> rate = as_number(row.metrics["estimate"]);
  return rate ? std::optional(planned.body.work / *rate) : std::nullopt;
}

/// The largest tiles of `trsm` take minutes on the host, on any machine.
inline bool is_too_long_for_the_host(const PlannedCase& planned, const Result& row) {
  return row.metrics["bound"] == Value("host") && estimated_seconds(planned, row) > 1;
}

inline bool is_expected_skip(const Device& device, const PlannedCase& planned, const Result& row,
                             bool gpu_required) {
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) {
      return row.reason.value_or("").find(phrase) != std::string::npos;
    });
  };
  if (planned.body.skip_reason || is_too_long_for_the_host(planned, row)) return true;
  const bool gpu_lacks_it = says({"this GPU has no", "an SM cannot hold", "AMD GPUs have no",
                                  "HIP has no", "instruction for this GPU"});
  // Hopper has every feature that a benchmark asks for while it runs.
  if (gpu_lacks_it) return device.reported.arch != "sm_90";
  if (says({"this build has no vendor library"}) && device.reported.arch.starts_with("gfx"))
    return true;
  const bool machine_lacks_it =
      says({"was not found: install it", "is too old to have", "this build has no"});
  return !gpu_required && (machine_lacks_it || estimated_seconds(planned, row));
}

}  // namespace gpubench::testing
