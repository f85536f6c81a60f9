#include "tools/cli/run/smoke.hpp"

#include <algorithm>

#include "common/measure/runner.hpp"
#include "reports/gates/health.hpp"
#include "reports/reference/recordings.hpp"

namespace gpubench {
namespace {

constexpr int kMostAttempts = 3;
constexpr double kSecondsPerRow = 0.06;

/// Each has the id of a row of `gpubench all`, so that a recorded run gives its floor.
std::vector<PlannedCase> plan_rows(const Device& device, std::span<const Benchmark> benchmarks) {
  const std::vector<std::pair<std::string, AxisTexts>> wanted{
      {"shmem", {{"mode", {"load"}}, {"width", {"128"}}}},
      {"global", {{"mode", {"read,copy"}}}},
      {"transfer",
       {{"direction", {"to-device,to-host"}},
        {"memory", {"pinned"}},
        {"engine", {"copy"}},
        {"size", {"128MiB"}}}},
      // The tensor cores draw the most power, so a weak supply or cooler shows there first.
      {"compute", {{"type", {"fp32,tensor-fp16"}}}},
  };
  std::vector<PlannedCase> cases;
  for (const auto& [name, axes] : wanted) {
    const Benchmark& benchmark = *std::ranges::find(benchmarks, name, &Benchmark::name);
    std::ranges::move(Selection(benchmark, axes).plan(device), std::back_inserter(cases));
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
  // Twice in a row, since a desktop takes the GPU now and then.
  const auto is_shared = [&] {
    const bool at_first = is_shared_with_others(*stopwatch);
    return at_first && is_shared_with_others(*stopwatch);
  };

  // A process that only copies takes no time slices, so only the driver sees it.
  Observations seen{.shared_with_others = device.condition.worked_by_others || is_shared()};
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
  const Result& tensor = rows.back();
  if (tensor.status == Status::skipped && !reference && !settings.stop_requested()) rows.pop_back();
  // After an error the GPU may answer nothing more.
  if (exit_code(rows) != ExitCode::wrong_result) {
    seen.shared_with_others = seen.shared_with_others || is_shared();
    seen.pcie = stopwatch->pcie_path();
    seen.sm_times = stopwatch->time_each_sm();
  }
  return {rows, judge.conclude(rows, seen)};
}

}  // namespace gpubench
