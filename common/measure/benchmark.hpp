// A benchmark is a pure function from a device and its parameters to a case. Only a case's `run`
// touches the GPU, and it cannot return without a verdict on its own output.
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
  Fields metrics;
  std::vector<std::string> warnings;
  std::optional<std::string> doubt;  ///< Makes the row suspect.
  /// In place of the case's, where only running could tell them.
  std::optional<double> work;
  std::optional<Limit> limit;
};

/// Of a figure in which the host has a part.
inline constexpr double kHostVariability = 0.1;

struct Case {
  /// A rate, or "s" for the time that one piece of work takes.
  std::string unit = "B/s";
  double work = 0;  ///< In one repeat: bytes for "B/s".
  Limit limit;
  Claim claim;
  Fields metrics;  ///< Those known before running. Null holds a place for one that `run` gives.
  std::vector<std::string> warnings;
  std::function<Outcome(Harness&)> run;
  /// The part by which such a figure has been seen to fall from one healthy GPU or run to the next,
  /// for causes that hold still within a run, such as where memory was placed.
  double variability = 0;
  LimitedBy limited_by = LimitedBy::gpu;
  std::optional<std::string> skip_reason;  ///< Why the row is skipped on this device.
};

/// What the tests that run every benchmark on a GPU must know of this one.
struct TestHints {
  /// In place of the defaults, where those are slow or leave kernels out.
  AxisTexts axes;
  /// Whether each repeat writes the same output, so that the check cannot notice one repeat less.
  std::function<bool(const Fields& params)> repeats_overwrite;
};

/// For `repeats_overwrite`.
inline bool in_every_row(const Fields& /*params*/) { return true; }

struct Benchmark {
  std::string name;
  std::string summary;
  std::vector<Axis> axes;
  /// Called for each combination of the axes' values. Throws InputError for an impossible one.
  std::function<Case(const Device&, const Fields& params)> plan;
  /// Adds what shows only across a device's rows, such as where a curve is flat.
  std::function<void(std::span<Result>)> conclude;
  bool is_workload = false;  ///< `gpubench all` leaves it out unless it is named.
  Description description;
  TestHints tests;
};

}  // namespace gpubench
