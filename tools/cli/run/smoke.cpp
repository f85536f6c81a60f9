#include "tools/cli/run/smoke.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/measure/runner.hpp"
#include "reports/gates/health.hpp"
#include "reports/reference/recordings.hpp"

namespace gpubench {
namespace {

constexpr int kMostAttempts = 3;
constexpr double kSecondsPerRow = 0.06;

/// "mode=load/width=128" gives `--mode load --width 128`.
AxisTexts axes_in(const std::string& id) {
  AxisTexts axes;
  for (const std::string_view part : split(id, '/')) {
    const std::vector<std::string_view> sides = split(part, '=');
    axes[std::string(sides.front())] = {std::string(sides.back())};
  }
  return axes;
}

std::vector<PlannedCase> plan_rows(const Device& device, std::span<const Benchmark> benchmarks) {
  std::vector<PlannedCase> cases;
  for (const Benchmark& benchmark : benchmarks) {
    for (const SmokeRow& wanted : benchmark.description.smoke) {
      cases.push_back(Selection(benchmark, axes_in(wanted.row)).plan(device).front());
      // The floors find the row by its id, so another spelling would leave it unjudged.
      if (cases.back().id != benchmark.name + '/' + wanted.row)
        throw InputError("the smoke row '" + wanted.row + "' must be written as in " +
                         cases.back().id);
    }
  }
  return cases;
}

}  // namespace

SmokeResult run_smoke(const Device& device, std::span<const Benchmark> benchmarks,
                      const Floors& floors, Backend& backend, Settings settings,
                      const OnStart& on_start) {
  const std::optional<Report> reference =
      device.card && !device.is_slice() ? find_recording(*device.card) : std::nullopt;
  const HealthJudge judge(device, floors, reference);
  const std::vector<PlannedCase> cases = plan_rows(device, benchmarks);
  settings.max_seconds = kSecondsPerRow;
  const auto stopwatch = backend.open(device.index);
  // Sharing must be seen twice in a row, since a desktop uses the GPU briefly now and then.
  const auto is_shared = [&] {
    const bool at_first = is_shared_with_others(*stopwatch);
    return at_first && is_shared_with_others(*stopwatch);
  };

  // A process that only copies takes no time slices, so only the driver sees it.
  Observations seen{.shared_with_others = device.condition.used_by_other_process || is_shared()};
  ClockKeeper clock(device);
  std::vector<Result> rows = run_cases(device, cases, backend, settings, on_start, clock);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    int attempts = 1;
    for (; !judge.mark(rows[i]) && attempts < kMostAttempts && !seen.shared_with_others;
         ++attempts) {
      seen.shared_with_others = is_shared();
      rows[i] =
          run_cases(device, std::span(cases).subspan(i, 1), backend, settings, {}, clock).front();
    }
    rows[i].metrics.set("attempts", attempts);
  }
  // Not every GPU has tensor cores, or code for them in this build.
  std::erase_if(rows, [&](const Result& row) {
    return row.smoke_part() == SmokeRow::Part::tensor && row.status == Status::skipped &&
           !reference && !settings.stop_requested();
  });
  // After an error the GPU may no longer respond, so these queries are skipped.
  if (exit_code(rows) != ExitCode::wrong_result) {
    seen.shared_with_others = seen.shared_with_others || is_shared();
    seen.pcie = stopwatch->pcie_path();
    seen.sm_times = stopwatch->time_each_sm();
  }
  return {rows, judge.conclude(rows, seen)};
}

}  // namespace gpubench
