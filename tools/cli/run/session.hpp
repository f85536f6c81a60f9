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

/// Joins what the GPU reports with what the table knows of it.
Device describe_gpu(const Table& table, Backend& backend, int index);

/// Runs a GPU command, adding its devices and rows to `live`. Every device is planned and opened
/// before any case runs, so that a bad request fails at once.
void run_gpu_command(const Request& request, const Session& session, LiveReport& live);

/// Calls each benchmark's `conclude` on its rows from each device.
void conclude(const Request& request, Report& report);

}  // namespace gpubench
