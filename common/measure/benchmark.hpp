// A benchmark is a pure function from a device and parameters to a case. Only a case's `run`
// touches the GPU, and it must return a check of its own output.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/base/fields.hpp"
#include "common/device/limits.hpp"
#include "common/measure/axis.hpp"
#include "common/measure/check.hpp"
#include "common/measure/result.hpp"
#include "common/measure/sampling/harness.hpp"

namespace gpubench {

struct Outcome {
  Outcome(Timing timing, Check check) : timing(std::move(timing)), check(std::move(check)) {}

  Timing timing;
  Check check;
  /// If set, the check is too weak to show that the result is right, for this reason.
  std::optional<std::string> unchecked;
  Fields metrics;
  std::vector<std::string> warnings;
  std::optional<std::string> doubt;  ///< If set, the row is marked suspect for this reason.
  /// These override the case's `work` and `limit` when they are known only after running.
  std::optional<double> work;
  std::optional<Limit> limit;
};

/// The `variability` of a measurement that depends partly on the host.
inline constexpr double kHostVariability = 0.1;

/// A limit, and the metrics that describe it.
struct Roof {
  Limit limit;
  Fields metrics;
};

struct Case {
  /// A rate, or "s" for the time that one piece of work takes.
  std::string unit = "B/s";
  double work = 0;  ///< The work in one repeat, such as bytes for "B/s".
  Limit limit;
  Claim claim;
  Fields metrics;  ///< The metrics known before running. Null is a placeholder for one from `run`.
  std::vector<std::string> warnings;
  std::function<Outcome(Harness&)> run;
  /// The fraction by which this result has been seen to drop between healthy GPUs or runs, for
  /// causes that are constant within a run, such as memory placement.
  double variability = 0;
  LimitedBy limited_by = LimitedBy::gpu;
  std::optional<std::string> skip_reason;  ///< Why the row is skipped on this device.
  /// Takes the place of `limit` if the result exceeds that, for work that a cache may help.
  std::optional<Roof> higher_roof;
};

/// What the tests that run every benchmark on a GPU must know of this one.
struct TestHints {
  /// Axis values that replace the defaults, where those are slow or leave kernels untested.
  AxisTexts axes;
  /// Whether each repeat writes the same output, so that the check cannot detect a missing repeat.
  std::function<bool(const Fields& params)> repeats_overwrite;
};

/// A `repeats_overwrite` predicate that is true for all parameters.
inline bool in_every_row(const Fields& /*params*/) { return true; }

struct Benchmark {
  std::string name;
  std::string summary;
  std::vector<Axis> axes;
  /// Called for each combination of the axes' values. Throws InputError for an impossible one.
  std::function<Case(const Device&, const Fields& params)> plan;
  /// Adds metrics that depend on several rows of a device, such as the plateaus of a curve.
  std::function<void(std::span<Result>)> conclude;
  bool is_workload = false;  ///< `gpubench all` leaves it out unless it is named.
  Description description;
  TestHints tests;
};

}  // namespace gpubench
