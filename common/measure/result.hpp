// One row of output. docs/results.md describes each field.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/base/fields.hpp"
#include "common/device/limits.hpp"
#include "common/measure/check.hpp"
#include "common/measure/description.hpp"
#include "common/measure/sampling/trace.hpp"

namespace gpubench {

enum class Status : std::uint8_t { planned, passed, unchecked, suspect, failed, skipped, error };
constexpr auto names_of(Status /*tag*/) {
  return std::array{"planned", "passed", "unchecked", "suspect", "failed", "skipped", "error"};
}

/// What limits a result on a healthy machine. It decides whether a slowdown is blamed on the GPU.
enum class LimitedBy : std::uint8_t { gpu, power, gpu_and_host, host };
constexpr auto names_of(LimitedBy /*tag*/) {
  return std::array{"gpu", "power", "gpu-and-host", "host"};
}

/// A time is better when lower. Every other unit is a rate.
inline bool is_time(const std::string& unit) { return unit == "s"; }

/// The samples behind a row's value, in its unit.
struct Stats {
  double median = 0;
  double min = 0;
  double max = 0;
  double spread = 0;
  std::int64_t count = 0;
  double sample_seconds = 0;
  std::int64_t throttled = 0;
  std::vector<std::string> throttle_reasons;
};

struct Result {
  std::string id;
  std::int64_t device = 0;
  std::string benchmark;
  Fields params;
  Status status = Status::planned;
  std::optional<std::string> reason;
  std::optional<double> value;
  std::string unit;
  Peak peak;
  std::optional<double> fraction_of_peak;
  std::optional<double> clock_hz;
  std::optional<double> work_per_sample;
  std::optional<double> variability;
  std::optional<LimitedBy> limited_by;
  std::optional<Stats> stats;
  std::optional<Check> check;
  Fields metrics;
  std::vector<std::string> warnings;
  std::optional<std::vector<KernelTime>> kernels;  ///< Only a traced call has them.
  /// Shared by the benchmark's rows. Never null.
  std::shared_ptr<const Description> description = empty_description();

  static std::shared_ptr<const Description> empty_description();

  /// Whether the part of the id after the benchmark's name starts with `start`.
  [[nodiscard]] bool id_starts_with(const std::string& start) const;
  /// Empty unless this is a row that `smoke` runs, whichever command ran it.
  [[nodiscard]] std::optional<SmokeRow::Part> smoke_part() const;
  /// The time of a traced call, or the value of a row that is a time.
  [[nodiscard]] std::optional<double> seconds() const;
  [[nodiscard]] double spread() const { return stats ? stats->spread : 0; }
};

/// The rows that passed, in groups that differ only in their last parameter, `axis`.
std::vector<std::vector<Result*>> sweeps_along(const std::string& axis, std::span<Result> rows);

enum class ExitCode : std::uint8_t {
  ok = 0,
  wrong_result = 1,
  bad_input = 2,
  nothing_ran = 3,
  too_slow = 4,
  inconclusive = 5,
};

/// Returns the more severe code: a wrong result, then a slow one, then any that gives no verdict.
ExitCode more_severe(ExitCode a, ExitCode b);

ExitCode exit_code(std::span<const Result> results);

}  // namespace gpubench
