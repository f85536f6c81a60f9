// A sparse matrix times a vector. Each entry is two operations, or eight if it is complex, and the
// bytes are the fewest that any kernel must move.
#include <algorithm>

#include "benches/list.hpp"
#include "benches/workloads/common/workload.hpp"
#include "benches/workloads/spmv/generators.hpp"
#include "benches/workloads/spmv/kernels.hpp"
#include "benches/workloads/spmv/matrices.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

bool is_on_host(const Fields& params) {
  return params.choice<SpmvKernel>("kernel") >= SpmvKernel::host_static;
}

bool is_sorted(const Fields& params) {
  return params.choice<SpmvKernel>("kernel") == SpmvKernel::sorted;
}

std::int64_t traffic_of(Matrices& matrices, const Fields& params) {
  const CsrSize size = matrices.size(params);
  const std::int64_t traffic = size.traffic(bytes_of(params.choice<Arithmetic>("type")));
  // A sorted copy has two bytes per entry in place of the row offsets, which can be less traffic.
  const std::int64_t of_copy = traffic + 2 * size.nonzeros - 4 * (size.rows + 1);
  return is_sorted(params) ? std::min(traffic, of_copy) : traffic;
}

/// Host memory for the matrix, x and y, plus the values in a kernel's type, a second x, and the
/// reference with its magnitudes. Real fp64 values need no copy.
std::int64_t host_bytes_of(const CsrSize& size) {
  return size.storage(8) + (size.is_complex ? 16 : 4) * size.nonzeros +
         size.value_bytes(8) * (size.columns + 2 * size.rows);
}

/// Adds the time of one product and its bandwidth to the metrics.
void add_bandwidth(Outcome& outcome, double bytes, std::int64_t products_per_repeat) {
  if (!outcome.timing.seconds) return;
  const Summary& seconds = *outcome.timing.seconds;
  const auto products = static_cast<double>(products_per_repeat);
  outcome.metrics.update({{"seconds", seconds.median / products},
                          {"min_bytes_per_second", products * bytes / seconds.max},
                          {"bytes_per_second", products * bytes / seconds.median},
                          {"max_bytes_per_second", products * bytes / seconds.min}});
}

Case plan(const std::shared_ptr<Matrices>& matrices, const Device& device, const Fields& params) {
  constexpr std::int64_t kTimesCache = 4;
  const CsrSize size = matrices->size(params);
  const std::int64_t traffic = traffic_of(*matrices, params);
  const bool is_cold = params.text("cache") == "cold";
  const bool on_host = is_on_host(params);
  MemoryLevel level = memory_level(device, traffic);
  SpmvRun run{params.choice<SpmvKernel>("kernel"), params.choice<Arithmetic>("type")};
  if (is_cold && level.name != "DRAM") {
    run.eviction_bytes = kTimesCache * device.last_level_cache_bytes();
    level = {"DRAM", dram_limit(device)};
  } else if (!on_host) {
    run.products_per_repeat = std::clamp<std::int64_t>((1 << 28) / traffic, 1, 32);
  }
  require_host_memory(device, host_bytes_of(size), "--matrix");
  const std::int64_t needed =
      kLibraryBytes + size.storage(bytes_of(run.type)) * 21 / 20 + run.eviction_bytes;
  if (!on_host) require_device_memory(device, needed, "--matrix");

  const auto bytes = static_cast<double>(traffic);
  Case result = on_roofline(device, run.type, static_cast<double>(size.flops()), bytes, level);
  result.work *= static_cast<double>(run.products_per_repeat);
  result.metrics.update(
      {{"rows", size.rows}, {"columns", size.columns}, {"nonzeros", size.nonzeros}});
  result.metrics.set("field", size.is_complex ? "complex" : "real");
  result.variability = traffic < (1 << 28) ? 0.1 : 0.03;
  result.run = [=](Harness& harness) {
    SparseProblem& problem = matrices->problem(params, harness.seed());
    Outcome outcome =
        on_host ? run_on_host(harness, problem, run) : run_on_gpu(harness, device, problem, run);
    add_bandwidth(outcome, bytes, run.products_per_repeat);
    return outcome;
  };
  const std::int64_t copy_bytes = size.nonzeros * (6 + size.value_bytes(bytes_of(run.type)));
  if (is_sorted(params) && needed + copy_bytes > usable_bytes(device))
    result.skip_reason = "the GPU has no room for a second copy of the matrix";
  if (on_host) {
    result.limit = Limit::unknown("the host's limits are not known");
    result.metrics.set("bound", "host");
    result.limited_by = LimitedBy::host;
    if (is_cold) result.skip_reason = "the host's caches are never emptied";
  }
  return result;
}

/// The default is halved until the matrix fits in the memory of the GPU and of the host.
std::vector<Value> default_rows(Matrices& matrices, const Device& device, Fields params) {
  const std::int64_t memory_budget =
      std::min(usable_bytes(device) * 3 / 4, device.condition.host_bytes.value_or(INT64_MAX) / 2);
  for (std::int64_t rows = usual_rows(params.choice<Generator>("matrix"));; rows /= 2) {
    params.set("rows", rows);
    if (2 * matrices.size(params).storage(8) <= memory_budget) return {rows};
  }
}

std::vector<Value> default_cache(Matrices& matrices, const Device& device, const Fields& params) {
  if (is_on_host(params)) return {"warm"};
  if (memory_level(device, traffic_of(matrices, params)).name == "DRAM") return {"cold"};
  return {"warm", "cold"};
}

Description description() {
  return {.metrics = {{"bound", "bound"},
                      {"setup_seconds", "set-up ms", Notation::milli},
                      {"over_vendor", "/vendor", Notation::ratio},
                      {"bytes_per_second", "GB/s", Notation::giga},
                      {"min_bytes_per_second", "min", Notation::giga},
                      {"max_bytes_per_second", "max", Notation::giga},
                      {"rows", "", Notation::count},
                      {"columns", "", Notation::count},
                      {"nonzeros", "", Notation::count}},
          .units = {{"FLOP/s", "GFLOP/s", Notation::giga}},
          .notes = {{"{matrix}: {rows} x {columns}, with {nonzeros} nonzeros"}},
          .plot = Plot{.title = "Sparse products",
                       .x = {"matrix", "rows", "cache"},
                       .x_scale = Plot::Scale::categories,
                       .y_scale = Plot::Scale::log,
                       .panels = {"type"},
                       .curves = {"kernel"}}};
}

}  // namespace

Benchmark spmv_benchmark() {
  const auto matrices = std::make_shared<Matrices>();
  return {
      .name = "spmv",
      .summary = "A sparse matrix times a vector, beside cuSPARSE and the host",
      .axes = {{.name = "matrix",
                .help = "A Matrix Market file, or generators: stencil, banded, power-law, circuit",
                .kind = Axis::Kind::path,
                .defaults = "all",
                .parse = [matrices](std::string_view text) { return matrices->parse(text); },
                .form = "FILE|NAME,..."},
               {.name = "rows",
                .help = "Rows of a generated matrix",
                .kind = Axis::Kind::count,
                .most = kMostGeneratedRows,
                .defaults = "8M, 1.5M, 4M and 171k",
                .sweep =
                    [matrices](const Device& device, const Fields& earlier) {
                      return default_rows(*matrices, device, earlier);
                    },
                .applies =
                    [](const Fields& earlier) {
                      return from_name<Generator>(earlier.text("matrix")).has_value();
                    }},
               real_type_axis(),
               {.name = "kernel",
                .help = "A row for each thread or warp, equal work for each block, a copy sorted "
                        "by column, cuSPARSE, or OpenMP",
                .choices = choices_of<SpmvKernel>()},
               {.name = "cache",
                .help = "Whether a product may find the matrix in the GPU's cache",
                .choices = {"warm", "cold"},
                .defaults = "both, where it fits",
                .sweep =
                    [matrices](const Device& device, const Fields& earlier) {
                      return default_cache(*matrices, device, earlier);
                    }}},
      .plan = [matrices](const Device& device,
                         const Fields& params) { return plan(matrices, device, params); },
      .conclude = compare_with_vendor,
      .is_workload = true,
      .description = description(),
      .tests = {.axes = {{"rows", {"10k"}}}, .repeats_overwrite = in_every_row}};
}

}  // namespace gpubench
