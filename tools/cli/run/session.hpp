#pragma once

#include <chrono>
#include <stdexcept>

#include "arch_tables/table.hpp"
#include "common/measure/sampling/backend.hpp"
#include "tools/cli/output/console.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/run/live_report.hpp"

namespace gpubench {

struct Session {
  std::span<const Benchmark> benchmarks;
  Table table;
  Backend& backend;
  const Console& console;
  std::chrono::milliseconds grace;  ///< How long a run may take to stop after a signal.
};

/// The host ran out of memory, or an input proved bad, once rows had begun to run.
struct EndedEarly : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Adds the devices and rows of a request that is about a GPU to `live`. Every device is planned
/// and opened before any case runs, so that a refusal comes at once.
void carry_out(const Request& request, const Session& session, LiveReport& live);

/// Lets each benchmark add what shows only across a device's rows.
void conclude(const Request& request, Report& report);

}  // namespace gpubench
