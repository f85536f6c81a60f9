// Turns cases into rows: runs them, and judges what they return.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/measure/clock_keeper.hpp"
#include "common/measure/plan.hpp"
#include "common/measure/result.hpp"

namespace gpubench {

/// Whether another process takes time slices of the GPU just now. Takes some milliseconds.
bool is_shared_with_others(Stopwatch& stopwatch);

/// The row of a case that has not run.
Result planned_result(const Device& device, const PlannedCase& planned);

/// Called just before each case starts, with the rows finished so far.
using OnStart = std::function<void(const PlannedCase& next, std::span<const Result> finished)>;

/// Gives one row for each case. A case that fails does not stop the others. Once a stop is
/// requested, the remaining rows are skipped. Bad input and a lack of host memory are thrown.
std::vector<Result> run_cases(const Device& device, std::span<const PlannedCase> cases,
                              Backend& backend, const Settings& settings,
                              const OnStart& on_start = {});

/// Like the overload above, but continues with the `clock` state that earlier cases left.
std::vector<Result> run_cases(const Device& device, std::span<const PlannedCase> cases,
                              Backend& backend, const Settings& settings, const OnStart& on_start,
                              ClockKeeper& clock);

}  // namespace gpubench
