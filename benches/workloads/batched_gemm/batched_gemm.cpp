// Many fp64 products of different shapes. Each counts 2 m n k operations, and its three
// matrices once.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "benches/list.hpp"
#include "benches/workloads/batched_gemm/batch.hpp"
#include "benches/workloads/batched_gemm/pieces.hpp"
#include "benches/workloads/common/named_inputs.hpp"
#include "benches/workloads/common/workload.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

/// A batch's totals are doubles, since an oversized batch could overflow before it is rejected.
struct Totals {
  explicit Totals(const std::vector<Shape>& shapes) : products(std::ssize(shapes)) {
    for (const Shape shape : shapes) {
      const double m = shape.m;
      const double n = shape.n;
      const double k = shape.k;
      bytes += 8 * (m * k + k * n + m * n);
      flops += 2 * m * n * k;
      small_tiles += static_cast<double>(count_pieces(shape, whole_tile(16)));
      most_flops = std::max(most_flops, 2 * m * n * k);
      most_terms =
          std::max(most_terms, k * static_cast<double>(count_pieces(shape, whole_tile(64))));
    }
  }

  std::int64_t products;
  double bytes = 0;
  double flops = 0;
  double small_tiles = 0;
  double most_flops = 0;  ///< FLOP of the largest product.
  double most_terms = 0;  ///< The largest k x tiles, which one block would sum serially.
};

/// The batches of a run. Each file is read once.
class Batches {
 public:
  std::vector<Value> parse(std::string_view text) {
    return generators_or_file<Distribution>(text, [this](const std::string& path) {
      if (!files_.contains(path)) files_[path] = read_shapes(path);
    });
  }

  const Totals& totals(const Fields& params) {
    const Key key{params["shapes"], params["max-size"], params["count"]};
    if (!totals_.contains(key)) totals_.emplace(key, shapes(params));
    return totals_.at(key);
  }

  [[nodiscard]] std::vector<Shape> shapes(const Fields& params) const {
    if (!params.has("count")) return files_.at(params.text("shapes")).shapes;
    return draw_shapes(params.choice<Distribution>("shapes"),
                       static_cast<int>(params.integer("max-size")),
                       static_cast<int>(params.integer("count")));
  }

  [[nodiscard]] std::vector<std::string> warnings(const Fields& params) const {
    if (params.has("count")) return {};
    const auto& ignored = files_.at(params.text("shapes")).ignored_columns;
    if (ignored.empty()) return {};
    return {
        fmt::format("not taken as counts: the columns {}; name one 'count' if it repeats its shape",
                    fmt::join(ignored, ", "))};
  }

 private:
  using Key = std::array<Value, 3>;

  std::map<std::string, ShapeList> files_;
  std::map<Key, Totals> totals_;
};

void require_memory_for(const Device& device, const Totals& batch) {
  // Each product also needs memory for its pointers, its shape and its plan.
  const std::int64_t plan_bytes = 128 * batch.products;
  const double most_cut_bytes = batch.bytes / 32;
  if (batch.bytes > 0x1p60) throw InputError("the batch needs over 1 EiB of memory");
  require_device_memory(
      device, std::llround(batch.bytes + most_cut_bytes) + plan_bytes + kLibraryBytes, "the batch");
  require_host_memory(device, plan_bytes, "the batch");
  // The kernels number their tiles in an int.
  if (batch.small_tiles > kLargestSide)
    throw InputError("the batch has over 2,000,000,000 tiles of 16 x 16");
}

double estimate_seconds(const Device& device, const Totals& batch, BatchKernel kernel) {
  const double peak = expected_flops(device, Arithmetic::fp64);
  if (kernel != BatchKernel::block) return batch.flops / peak;
  // A block runs on one SM, and waits about one memory latency for each 16 steps of k.
  constexpr double kSecondsPerTerm = 0.5e-6 / 16;
  return std::max({batch.flops / peak, batch.most_flops * static_cast<double>(device.sms()) / peak,
                   batch.most_terms * kSecondsPerTerm});
}

Case plan(const std::shared_ptr<Batches>& batches, const Device& device, const Fields& params) {
  constexpr double kLongSeconds = 0.05;
  const Totals batch = batches->totals(params);
  require_memory_for(device, batch);
  const auto kernel = params.choice<BatchKernel>("kernel");
  const double seconds = estimate_seconds(device, batch, kernel);
  const BatchJob job{kernel, params.text("plan") == "each-time", seconds > kLongSeconds};

  Case result = on_roofline(device, matrix_units(device, Arithmetic::fp64), batch.flops,
                            batch.bytes, memory_level(device, std::llround(batch.bytes)));
  result.metrics.set("products", batch.products);
  result.warnings = batches->warnings(params);
  result.variability = kHostVariability;
  // The host matters here: planning ends with a synchronisation, and cuBLAS loops over its groups.
  if (job.plans_each_time || kernel == BatchKernel::vendor)
    result.limited_by = LimitedBy::gpu_and_host;
  result.run = [=](Harness& harness) {
    harness.require_time(seconds);
    Outcome outcome = run_batch(harness, device, batches->shapes(params), job);
    add_batch_time(outcome, batch.bytes);
    return outcome;
  };
  return result;
}

std::vector<Value> default_count(const Device& device, const Fields& earlier) {
  const double most_bytes_each = 4 * 8 * std::pow(earlier.integer("max-size"), 2);
  const double memory_budget =
      std::min(0.75 * static_cast<double>(usable_bytes(device)), 6 * 0x1p30);
  std::int64_t count = 100'000;
  while (count > 1 && static_cast<double>(count) * most_bytes_each > memory_budget) count /= 10;
  return {count};
}

bool is_drawn(const Fields& earlier) {
  return from_name<Distribution>(earlier.text("shapes")).has_value();
}

Description description() {
  return {.metrics = {{"bound", "bound"},
                      {"batch_seconds", "ms", Notation::milli},
                      {"over_vendor", "/vendor", Notation::ratio},
                      {"bytes_per_second", "GB/s", Notation::giga},
                      {"products", "", Notation::count}},
          .units = {{"FLOP/s", "GFLOP/s", Notation::giga}},
          .notes = {{.text = "products in {shapes}: {products}", .unless = "count"}},
          .plot = Plot{.title = "Batched products",
                       .x = {"shapes", "max-size", "count"},
                       .x_scale = Plot::Scale::categories,
                       .y_scale = Plot::Scale::log,
                       .panels = {"plan"},
                       .curves = {"kernel"}}};
}

}  // namespace

Benchmark batched_gemm_benchmark() {
  const auto batches = std::make_shared<Batches>();
  return {.name = "batched-gemm",
          .summary = "Many small fp64 products of different shapes, beside cuBLAS",
          .axes = {{.name = "shapes",
                    .help = "A file of m, n and k, or how they are drawn: uniform, skewed, equal",
                    .kind = Axis::Kind::path,
                    .defaults = "uniform,skewed",
                    .parse = [batches](std::string_view text) { return batches->parse(text); },
                    .form = "FILE|NAME,..."},
                   {.name = "max-size",
                    .help = "The most that m, n and k are drawn up to",
                    .kind = Axis::Kind::count,
                    .most = kLargestSide,
                    .defaults = "8,32,128",
                    .applies = is_drawn},
                   {.name = "count",
                    .help = "Products that are drawn",
                    .kind = Axis::Kind::count,
                    .most = kMostProducts,
                    .defaults = "100k, or fewer of large ones",
                    .sweep = default_count,
                    .applies = is_drawn},
                   {.name = "plan",
                    .help = "Whether the time includes planning",
                    .choices = {"each-time", "reused"}},
                   {.name = "kernel",
                    .help = "A block for each product, groups of equal work, or cuBLAS",
                    .choices = choices_of<BatchKernel>()}},
          .plan = [batches](const Device& device,
                            const Fields& params) { return plan(batches, device, params); },
          .conclude = compare_with_vendor,
          .is_workload = true,
          .description = description(),
          .tests = {.axes = {{"count", {"100"}}}, .repeats_overwrite = in_every_row}};
}

}  // namespace gpubench
