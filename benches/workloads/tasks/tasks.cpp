// A product of fp64 matrices as a graph of small dependent tasks. It counts 2 n^3 operations.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "benches/list.hpp"
#include "benches/workloads/common/host_math.hpp"
#include "benches/workloads/common/latest_problem.hpp"
#include "benches/workloads/common/workload.hpp"
#include "benches/workloads/tasks/schedule.hpp"
#include "common/base/random.hpp"
#include "common/device/features.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kLargestN = 4096;
constexpr std::int64_t kMostTasks = 1 << 18;

using Problems = LatestProblem<std::pair<int, std::uint64_t>, DenseProblem>;

DenseProblem make_problem(int n, std::uint64_t seed) {
  const std::vector<double> zeros(std::int64_t{n} * n);
  DenseProblem problem{zeros, zeros, zeros};
  for (std::size_t i = 0; i < zeros.size(); ++i) {
    problem.a[i] = RandomReals<double>{{seed, 0}}(i);
    problem.b[i] = RandomReals<double>{{seed, 1}}(i);
  }
  host::multiply({problem.a.data(), n, n}, {problem.b.data(), n, n},
                 {problem.product.data(), n, n});
  return problem;
}

Case plan(const std::shared_ptr<Problems>& latest, const Device& device, const Fields& params) {
  const auto scheduler = params.choice<Scheduler>("kernel");
  const std::int64_t n = params.integer("n");
  const Tiling tiling{
      static_cast<int>(n),
      static_cast<int>(params.has("tile") ? std::min(params.integer("tile"), n) : n)};
  if (tiling.tasks() > kMostTasks) {
    throw InputError(fmt::format("--tile {} makes {} tasks of --n {}, and the limit is {}",
                                 tiling.tile, tiling.tasks(), n, kMostTasks));
  }
  // A and B are read, and C is read and written.
  const std::int64_t bytes = 4 * n * n * 8;
  require_device_memory(device, kLibraryBytes + bytes, "--n");
  require_host_memory(device, bytes, "--n");
  Case result = on_roofline(device, matrix_units(device, Arithmetic::fp64), 2 * std::pow(n, 3),
                            static_cast<double>(bytes), memory_level(device, bytes));
  if (params.has("tile")) result.metrics.set("tasks", tiling.tasks());
  if (scheduler == Scheduler::dynamic)
    result.skip_reason = missing_feature_reason(Feature::device_launch, device);
  result.variability = kHostVariability;
  if (scheduler < Scheduler::resident) result.limited_by = LimitedBy::gpu_and_host;
  result.run = [=](Harness& harness) {
    const DenseProblem& problem = latest->get(
        {tiling.n, harness.seed()}, [&] { return make_problem(tiling.n, harness.seed()); });
    return run_tasks(harness, device, scheduler, tiling, problem);
  };
  return result;
}

std::vector<Value> default_tiles(const Device& /*device*/, const Fields& earlier) {
  constexpr std::int64_t kMostAcross = 32;
  const std::int64_t n = earlier.integer("n");
  std::vector<Value> tiles;
  for (std::int64_t tile = 32; tile < n; tile *= 2) {
    if (tile * kMostAcross >= n) tiles.emplace_back(tile);
  }
  tiles.emplace_back(n);
  return tiles;
}

void compare_with_one_stream(std::span<Result> rows) {
  compare_with_vendor(rows);
  compare_with(rows, "stream", "over_one_stream");
}

Description description() {
  return {.metrics = {{"bound", "bound"},
                      {"tasks", "tasks", Notation::count},
                      {"setup_seconds", "set-up ms", Notation::milli},
                      {"seconds_per_task", "us/task", Notation::micro},
                      {"over_one_stream", "/stream", Notation::ratio},
                      {"over_vendor", "/vendor", Notation::ratio}},
          .units = {{"FLOP/s", "GFLOP/s", Notation::giga}},
          .plot = Plot{.title = "A product as small tasks",
                       .x = {"tile"},
                       .y_scale = Plot::Scale::log,
                       .panels = {"n"},
                       .curves = {"kernel"},
                       .guide = Plot::Guide::levels}};
}

}  // namespace

Benchmark tasks_benchmark() {
  const auto latest = std::make_shared<Problems>();
  return {.name = "tasks",
          .summary = "A tiled product as many small tasks: streams, a graph, or a resident kernel",
          .axes = {{.name = "kernel",
                    .help = "What starts the tasks; vendor is one cuBLAS call",
                    .choices = choices_of<Scheduler>()},
                   {.name = "n",
                    .help = "Rows and columns of each matrix",
                    .kind = Axis::Kind::count,
                    .most = kLargestN,
                    .defaults = "1024"},
                   {.name = "tile",
                    .help = "Rows and columns of a tile",
                    .kind = Axis::Kind::count,
                    .most = kLargestN,
                    .defaults = "32, or n / 32, to n",
                    .sweep = default_tiles,
                    .applies =
                        [](const Fields& earlier) { return earlier.text("kernel") != "vendor"; }}},
          .plan = [latest](const Device& device,
                           const Fields& params) { return plan(latest, device, params); },
          .conclude = compare_with_one_stream,
          .is_workload = true,
          .description = description(),
          .tests = {.axes = {{"n", {"256"}}}}};
}

}  // namespace gpubench
