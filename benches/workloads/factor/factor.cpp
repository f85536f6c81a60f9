// Factorisations of many small matrices. Operations are counted by the leading terms of the usual
// formulas, and bytes as what must be read and written.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "benches/list.hpp"
#include "benches/workloads/common/workload.hpp"
#include "benches/workloads/factor/batch.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kMostMatrices = 1 << 24;
/// cuSOLVER bidiagonalises one matrix per call in about a millisecond, so its batch is capped.
constexpr int kMostInVendorLoop = 16;

double flops_each(const FactorJob& job) {
  const double n = job.n;
  const double thirds = std::array{2, 1, 4, 8}.at(static_cast<int>(job.method));
  const double to_solve = job.method == Factorisation::qr ? 3 : 2;
  return thirds / 3 * n * n * n + (job.solves ? to_solve * n * n : 0);
}

std::int64_t traffic_each(const FactorJob& job, std::int64_t real_bytes, bool by_vendor) {
  const std::int64_t n = job.n;
  const std::int64_t elements = job.method == Factorisation::cholesky ? n * (n + 1) / 2 : n * n;
  // cuBLAS's solve by QR keeps no taus.
  const std::int64_t taus = by_vendor && job.solves ? 0 : job.taus_each();
  return (2 * elements + (job.solves ? 2 * n : 0) + taus) * real_bytes +
         (job.method == Factorisation::lu ? 4 * n : 0);
}

/// Bytes per matrix: two copies of it and its right side, plus taus, pivots, pointers and
/// residuals.
std::int64_t storage_each(std::int64_t n, std::int64_t real_bytes) {
  return (2 * n * n + 4 * n) * real_bytes + 8 * n + 40;
}

Case plan(const Device& device, const Fields& params) {
  const auto type = params.choice<Arithmetic>("type");
  const bool by_vendor = params.text("kernel") == "vendor";
  FactorJob job{params.choice<Factorisation>("method"), params.text("op") == "solve",
                static_cast<int>(params.integer("n")), static_cast<int>(params.integer("count"))};
  require_device_memory(device, kLibraryBytes + job.count * storage_each(job.n, bytes_of(type)),
                        "--count");
  if (by_vendor && job.method == Factorisation::bidiag)
    job.count = std::min(job.count, kMostInVendorLoop);

  const std::int64_t bytes = job.count * traffic_each(job, bytes_of(type), by_vendor);
  Case result = on_roofline(device, by_vendor ? matrix_units(device, type) : type,
                            job.count * flops_each(job), static_cast<double>(bytes),
                            memory_level(device, bytes / 2));
  result.metrics.set("matrices", std::int64_t{job.count});
  if (job.count < params.integer("count"))
    result.warnings.push_back(fmt::format(
        "a loop over the first {0} matrices; --count {0} compares like with like", job.count));
  if (job.solves && job.method == Factorisation::bidiag) result.skip_reason = "bidiag has no solve";
  result.variability = 0.05;
  if (by_vendor && job.method == Factorisation::bidiag) result.limited_by = LimitedBy::host;
  result.run = [=](Harness& harness) {
    Outcome outcome = run_factor(harness, job, type, by_vendor);
    add_batch_time(outcome, static_cast<double>(bytes));
    return outcome;
  };
  return result;
}

/// The default batch is far larger than the cache. Its count is a power of two, so that small
/// changes in free memory do not change it.
std::vector<Value> default_count(const Device& device, const Fields& earlier) {
  const std::int64_t n = earlier.integer("n");
  const std::int64_t real_bytes = bytes_of(earlier.choice<Arithmetic>("type"));
  const std::int64_t wanted =
      std::max<std::int64_t>(16 * device.last_level_cache_bytes(), 1 << 28) / (n * n * real_bytes);
  const std::int64_t fitting = usable_bytes(device) / 2 / storage_each(n, real_bytes);
  return {static_cast<std::int64_t>(
      std::bit_floor<std::uint64_t>(std::min({wanted, fitting, kMostMatrices})))};
}

std::vector<Value> default_ops(const Device& /*device*/, const Fields& earlier) {
  if (earlier.text("method") == "bidiag") return {"factor"};
  return {"factor", "solve"};
}

Description description() {
  return {.metrics = {{"bound", "bound"},
                      {"scaled_residual", "residual", Notation::two_decimals},
                      {"batch_seconds", "ms", Notation::milli},
                      {"over_vendor", "/vendor", Notation::ratio},
                      {"bytes_per_second", "GB/s", Notation::giga}},
          .units = {{"FLOP/s", "GFLOP/s", Notation::giga}},
          .plot = Plot{.title = "Batched factorisations",
                       .x = {"n"},
                       .y_scale = Plot::Scale::log,
                       .panels = {"method", "type"},
                       .curves = {"kernel", "op"}}};
}

}  // namespace

Benchmark factor_benchmark() {
  return {.name = "factor",
          .summary =
              "LU, Cholesky, QR and bidiagonal forms of many small matrices, beside cuBLAS and "
              "cuSOLVER",
          .axes = {{.name = "method",
                    .help = "The factorisation",
                    .choices = choices_of<Factorisation>()},
                   {.name = "op",
                    .help = "Factor alone, or factor and solve for one right side",
                    .choices = {"factor", "solve"},
                    .defaults = "all",
                    .sweep = default_ops},
                   real_type_axis("fp64"),
                   {.name = "n",
                    .help = "Rows and columns of each matrix",
                    .kind = Axis::Kind::index,
                    .least = 1,
                    .most = kLargestFactorN,
                    .defaults = "8,13,16,27,32,50,64"},
                   {.name = "count",
                    .help = "Matrices in the batch",
                    .kind = Axis::Kind::count,
                    .most = kMostMatrices,
                    .defaults = "chosen from the cache size and free memory",
                    .sweep = default_count},
                   {.name = "kernel",
                    .help = "All of a matrix on chip, or cuBLAS and cuSOLVER",
                    .choices = {"on-chip", "vendor"}}},
          .plan = plan,
          .conclude = compare_with_vendor,
          .is_workload = true,
          .description = description(),
          .tests = {.axes = {{"count", {"100"}}}, .repeats_overwrite = in_every_row}};
}

}  // namespace gpubench
