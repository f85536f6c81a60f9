#include "tools/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "common/runner.hpp"
#include "tools/progress.hpp"
#include "tools/smoke.hpp"
#include "tools/stop_signal.hpp"

namespace gpubench {
namespace {

std::vector<Device> find_devices(const Request& request, const Table& table, Backend& backend) {
  if (request.card) return {table.describe_card(*request.card)};
  const int count = backend.device_count();
  Integers indices = request.devices;
  if (indices.empty()) {
    indices.resize(count);
    std::iota(indices.begin(), indices.end(), 0);
  }
  if (const std::int64_t highest = std::ranges::max(indices); highest >= count) {
    throw InputError(
        fmt::format("--device: there is no device {}; the last is {}", highest, count - 1));
  }
  std::vector<Device> devices;
  for (const std::int64_t each : indices) {
    const auto index = static_cast<int>(each);
    Device& device = devices.emplace_back(table.describe(backend.properties(index)));
    device.index = index;
    device.condition = backend.condition(index);
  }
  return devices;
}

void append(std::vector<Result>& results, const std::vector<Result>& more) {
  results.insert(results.end(), more.begin(), more.end());
}

std::vector<PlannedCase> plan(const Device& device, const std::vector<Selection>& selections) {
  std::vector<PlannedCase> cases;
  for (const Selection& selection : selections)
    std::ranges::move(selection.plan(device), std::back_inserter(cases));
  return cases;
}

/// The rows of each benchmark lie together.
void conclude(std::span<Result> rows, const std::vector<Selection>& selections) {
  for (const Selection& selection : selections) {
    const Benchmark& benchmark = selection.benchmark();
    const auto count = std::ranges::count(rows, benchmark.name, &Result::benchmark);
    if (benchmark.conclude) benchmark.conclude(rows.first(count));
    rows = rows.subspan(count);
  }
}

void measure(const std::vector<Device>& devices, const std::vector<Selection>& selections,
             const Settings& settings, const Session& session, Report& report) {
  std::vector<std::vector<PlannedCase>> plans;
  std::size_t total = 0;
  for (const Device& device : devices) {
    total += plans.emplace_back(plan(device, selections)).size();
    session.backend.open(device.index);
  }
  Progress progress(session.console, total);
  const auto on_start = [&](const PlannedCase& planned, std::span<const Result> /*finished*/) {
    progress.start(planned.id);
  };
  for (std::size_t i = 0; i < devices.size(); ++i) {
    std::vector<Result> rows = run_cases(devices[i], plans[i], session.backend, settings, on_start);
    conclude(rows, selections);
    append(report.results, rows);
  }
}

void check_health(const std::vector<Device>& devices, const Settings& settings,
                  const Session& session, Report& report) {
  for (std::size_t i = 0; i < devices.size(); ++i) {
    try {
      const auto [rows, health] = run_smoke(devices[i], session.benchmarks, session.table.floors(),
                                            session.backend, settings);
      append(report.results, rows);
      report.devices[i].health = health;
    } catch (const GpuError& error) {
      report.devices[i].health = {Health::Verdict::faulty, "wide", {error.what()}};
    } catch (const InputError& no_room) {
      report.devices[i].health = {Health::Verdict::inconclusive, "wide", {no_room.what()}};
    }
  }
}

}  // namespace

void carry_out(const Request& request, const Session& session, Report& report) {
  const std::vector<Device> devices = find_devices(request, session.table, session.backend);
  std::ranges::transform(devices, std::back_inserter(report.devices), record_of);
  if (request.card) report.run.planned_for = devices.front().card;
  Settings settings = request.settings;
  settings.stop_requested = [] { return StopSignal::received() != 0; };
  report.run.seed = settings.seed;

  if (request.command == Request::Command::device) {
    for (const Device& device : devices) append(report.results, peak_rows(device));
  } else if (request.command == Request::Command::smoke) {
    check_health(devices, settings, session, report);
  } else if (request.card) {
    for (const PlannedCase& planned : plan(devices.front(), request.selections))
      report.results.push_back(planned_result(devices.front(), planned));
  } else {
    measure(devices, request.selections, settings, session, report);
  }
  report.run.interrupted = settings.stop_requested();
}

}  // namespace gpubench
