#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/measure/benchmark.hpp"
#include "common/measure/result.hpp"
#include "common/measure/sampling/backend.hpp"
#include "tools/cli/output/console.hpp"

namespace gpubench {

/// The whole program. It takes its benchmarks and its GPU as arguments, so tests can give others.
/// A run that has not stopped `grace` after a signal is saved as it stands, and the process ends.
ExitCode run_program(const std::vector<std::string>& argv, const std::vector<Benchmark>& benchmarks,
                     Backend& backend, const Console& console,
                     std::chrono::milliseconds grace = std::chrono::seconds(10));

}  // namespace gpubench
