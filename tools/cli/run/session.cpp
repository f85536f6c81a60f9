#include "tools/cli/run/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "common/base/errors.hpp"
#include "common/base/host_memory.hpp"
#include "common/measure/runner.hpp"
#include "tools/cli/run/progress.hpp"
#include "tools/cli/run/smoke.hpp"
#include "tools/cli/run/stop_signal.hpp"

namespace gpubench {
namespace {

constexpr const char* kUnfinishedCheck = "the check did not finish";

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
  for (const std::int64_t index : indices)
    devices.push_back(describe_gpu(table, backend, static_cast<int>(index)));
  return devices;
}

std::vector<PlannedCase> plan(const Device& device, const std::vector<Selection>& selections) {
  std::vector<PlannedCase> cases;
  for (const Selection& selection : selections)
    std::ranges::move(selection.plan(device), std::back_inserter(cases));
  return cases;
}

/// Turns host-side errors in `work` into EndedEarly, so that the finished rows are still saved.
template <class Work>
void keeping_finished_rows(const Work& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    throw EndedEarly(kOutOfMemory);
  } catch (const InputError& error) {
    throw EndedEarly(error.what());
  }
}

void run_benchmarks(const std::vector<Device>& devices, const std::vector<Selection>& selections,
                    const Settings& settings, const Session& session, LiveReport& live) {
  std::vector<std::vector<PlannedCase>> plans;
  std::size_t total = 0;
  for (const Device& device : devices) {
    total += plans.emplace_back(plan(device, selections)).size();
    live.expect(device, plans.back());
    session.backend.open(device.index);
  }
  Progress progress(session.console, total);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto on_start = [&](const PlannedCase& next, std::span<const Result> finished) {
      live.start_row(devices[i], next, finished);
      progress.start(next.id);
    };
    keeping_finished_rows([&] {
      live.finish_device(run_cases(devices[i], plans[i], session.backend, settings, on_start));
    });
  }
}

void check_health(const std::vector<Device>& devices, const Settings& settings,
                  const Session& session, LiveReport& live) {
  using enum Health::Verdict;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto judge = [&](const Health& health) {
      live.update([&](Report& report) { report.devices[i].health = health; });
    };
    const auto give_up = [&](Health::Verdict verdict, const std::string& cause) {
      live.abandon_device(cause);
      judge({verdict, "wide", {cause}});
    };
    const auto on_start = [&](const PlannedCase& next, std::span<const Result> finished) {
      live.start_row(devices[i], next, finished);
      if (exit_code(finished) == ExitCode::wrong_result)
        judge({faulty, "wide", {"a row failed", kUnfinishedCheck}});
    };
    try {
      const auto [rows, health] = run_smoke(devices[i], session.benchmarks, session.table.floors(),
                                            session.backend, settings, on_start);
      live.finish_device(rows);
      judge(health);
    } catch (const GpuError& error) {
      give_up(faulty, error.what());
    } catch (const InputError& no_room) {
      give_up(inconclusive, no_room.what());
    } catch (const NoGpuError&) {
      // A GPU that cannot be used gets no verdict.
      live.update([&](Report& report) {
        for (DeviceRecord& device : std::span(report.devices).subspan(i)) device.health.reset();
      });
      throw;
    }
  }
}

}  // namespace

Device describe_gpu(const Table& table, Backend& backend, int index) {
  Device device = table.describe(backend.properties(index));
  device.index = index;
  device.condition = backend.condition(index);
  return device;
}

void run_gpu_command(const Request& request, const Session& session, LiveReport& live) {
  const std::vector<Device> devices = find_devices(request, session.table, session.backend);
  const bool is_smoke = request.command == Request::Command::smoke;
  Settings settings = request.settings;
  settings.stop_requested = [] { return StopSignal::received() != 0; };
  live.update([&](Report& report) {
    for (const Device& device : devices) {
      DeviceRecord& record = report.devices.emplace_back(record_of(device));
      if (is_smoke) record.health = {Health::Verdict::inconclusive, "wide", {kUnfinishedCheck}};
    }
    if (request.card) report.run.planned_for = devices.front().card;
    report.run.seed = settings.seed;
  });

  if (request.command == Request::Command::device) {
    for (const Device& device : devices) live.finish_device(peak_rows(device));
  } else if (is_smoke) {
    keeping_finished_rows([&] { check_health(devices, settings, session, live); });
  } else if (request.card) {
    std::vector<Result> rows;
    for (const PlannedCase& planned : plan(devices.front(), request.selections))
      rows.push_back(planned_result(devices.front(), planned));
    live.finish_device(rows);
  } else {
    run_benchmarks(devices, request.selections, settings, session, live);
  }
}

void conclude(const Request& request, Report& report) {
  if (request.card) return;
  for (const DeviceRecord& device : report.devices) {
    for (const Selection& selection : request.selections) {
      const Benchmark& benchmark = selection.benchmark();
      const auto belongs = [&](const Result& row) {
        return row.device == device.index && row.benchmark == benchmark.name;
      };
      // The rows of one benchmark on one device are contiguous.
      const auto first = std::ranges::find_if(report.results, belongs);
      if (benchmark.conclude)
        benchmark.conclude({first, std::find_if_not(first, report.results.end(), belongs)});
    }
  }
}

}  // namespace gpubench
