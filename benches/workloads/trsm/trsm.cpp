// A triangular solve with n right-hand sides, by tiles. It counts n^3 operations, however it is
// done.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benches/list.hpp"
#include "benches/workloads/common/workload.hpp"
#include "benches/workloads/trsm/solve.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kLargestN = 1 << 17;
/// L, X, and their product for the check.
constexpr std::int64_t kMatrices = 3;

double least_seconds(const Device& device, Arithmetic type, std::int64_t n) {
  return std::pow(n, 3) / expected_flops(device, matrix_units(device, type));
}

double elements_moved(const Solve& solve) {
  const auto n = static_cast<double>(solve.n);
  if (solve.kernel == TrsmKernel::gemm) return 2 * n * n;
  // Half of L is read, and B is read and written. A tiled solve moves the rest of B in every step.
  const double steps = solve.kernel == TrsmKernel::tiled ? n / static_cast<double>(solve.tile) : 1;
  return (0.5 + 1 + steps) * n * n;
}

Case plan(const Device& device, const Fields& params) {
  Solve solve{params.choice<TrsmKernel>("kernel"), params.choice<Arithmetic>("type"),
              params.integer("n")};
  const std::int64_t n = solve.n;
  const std::int64_t matrix_bytes = n * n * bytes_of(solve.type);
  require_device_memory(device, kLibraryBytes + kMatrices * matrix_bytes, "--n");
  if (solve.kernel == TrsmKernel::tiled) {
    solve.tile = std::min(params.integer("tile"), n);
    solve.diagonal_on_host = params.text("diagonal") == "host";
  }
  if (solve.diagonal_on_host)
    require_host_memory(device, solve.tile * (solve.tile + n) * bytes_of(solve.type), "--tile");

  const std::int64_t depth = solve.kernel == TrsmKernel::gemm ? 2 * solve.gemm_depth() : n;
  Case result =
      on_roofline(device, matrix_units(device, solve.type), static_cast<double>(n * n * depth),
                  elements_moved(solve) * static_cast<double>(bytes_of(solve.type)),
                  memory_level(device, matrix_bytes));
  if (solve.diagonal_on_host) result.metrics.set("bound", "host");
  constexpr double kUsualShare = 0.7;
  const auto roof = result.limit.at(std::nullopt).value;
  solve.gpu_seconds =
      (roof ? result.work / *roof : least_seconds(device, solve.type, n)) / kUsualShare;
  result.run = [solve](Harness& harness) { return run_solve(harness, solve); };
  result.variability = 0.1;
  if (solve.diagonal_on_host) result.limited_by = LimitedBy::host;
  return result;
}

std::vector<Value> default_n(const Device& device, const Fields& earlier) {
  constexpr double kLongestSeconds = 0.1;
  const auto type = earlier.choice<Arithmetic>("type");
  std::int64_t n = 16384;
  while (least_seconds(device, type, n) > kLongestSeconds ||
         kMatrices * n * n * bytes_of(type) > usable_bytes(device) * 3 / 4)
    n /= 2;
  return {n};
}

std::vector<Value> default_tiles(const Device& /*device*/, const Fields& earlier) {
  std::vector<Value> tiles;
  const int factor = earlier.text("diagonal") == "host" ? 4 : 2;
  for (std::int64_t tile = 64; tile < earlier.integer("n"); tile *= factor)
    tiles.emplace_back(tile);
  tiles.push_back(earlier["n"]);
  return tiles;
}

void name_best_tiles(std::span<Result> rows) {
  compare_with_vendor(rows);
  for (const auto& sweep : sweeps_along("tile", rows)) {
    if (sweep.size() < 2) continue;
    Result& best = *std::ranges::max(sweep, {}, &Result::value);
    best.metrics.set("best_tile", true);
    best.metrics.set("advice",
                     fmt::format("{}, n {}, diagonal on the {}: the best tile is {}",
                                 best.params.text("type"), best.params.integer("n"),
                                 best.params.text("diagonal") == "gpu" ? "GPU" : "host",
                                 std::min(best.params.integer("tile"), best.params.integer("n"))));
  }
}

Description description() {
  return {.metrics = {{"bound", "bound"},
                      {"diagonal_seconds", "diagonal ms", Notation::milli},
                      {"update_seconds", "updates ms", Notation::milli},
                      {"scaled_residual", "residual", Notation::two_decimals},
                      {"over_vendor", "/vendor", Notation::ratio}},
          .notes = {{"{advice}"}},
          .plot = Plot{.title = "Tiled triangular solve",
                       .x = {"tile"},
                       .y_scale = Plot::Scale::log,
                       .panels = {"type", "n"},
                       .curves = {"kernel", "diagonal"},
                       .guide = Plot::Guide::levels}};
}

}  // namespace

Benchmark trsm_benchmark() {
  return {.name = "trsm",
          .summary = "A tiled triangular solve against tile size, beside cuBLAS",
          .axes = {{.name = "kernel",
                    .help = "By tiles, by one cuBLAS call, or a product of as many operations",
                    .choices = choices_of<TrsmKernel>()},
                   real_type_axis(),
                   {.name = "n",
                    .help = "Rows, and right-hand sides",
                    .kind = Axis::Kind::count,
                    .most = kLargestN,
                    .defaults = "16384, or less on a small card",
                    .sweep = default_n},
                   {.name = "diagonal",
                    .help = "Where the diagonal tiles are solved",
                    .choices = {"gpu", "host"},
                    .applies = only_where("kernel", "tiled")},
                   {.name = "tile",
                    .help = "Rows in a tile",
                    .kind = Axis::Kind::count,
                    .least = 16,
                    .most = kLargestN,
                    .defaults = "64 to n",
                    .sweep = default_tiles,
                    .applies = only_where("kernel", "tiled")}},
          .plan = plan,
          .conclude = name_best_tiles,
          .is_workload = true,
          .description = description(),
          .tests = {.axes = {{"n", {"256"}}}, .repeats_overwrite = in_every_row}};
}

}  // namespace gpubench
