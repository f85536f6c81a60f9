// A large product at several precisions, and from the host's memory. Each method counts 2 n^3
// operations, whatever it does.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benches/list.hpp"
#include "benches/workloads/common/workload.hpp"
#include "benches/workloads/gemm/product.hpp"
#include "common/base/quantities.hpp"
#include "common/base/rounding.hpp"
#include "common/base/text.hpp"
#include "common/device/memory_budget.hpp"
#include "common/device/numa.hpp"

namespace gpubench {

StreamedTiles StreamedTiles::within(std::int64_t bytes, std::int64_t n) {
  constexpr std::int64_t kGranule = 64;
  for (std::int64_t parts = 1;; ++parts) {
    const std::int64_t side = divide_up(divide_up(n, parts), kGranule) * kGranule;
    const StreamedTiles tiles{side, divide_up(side / 8, kGranule) * kGranule};
    if (tiles.bytes() <= bytes || side == kGranule) return tiles;
  }
}

namespace {

/// The check needs five fp64 matrices: A, B, C, the reference and its tolerances.
constexpr std::int64_t kDoublesWithCheck = 5;

GemmMethod method_of(const Fields& params) {
  return params.choice<GemmMethod>(params.text("kernel") == "vendor" ? "type" : "kernel");
}

Arithmetic units_of(const Device& device, GemmMethod method) {
  switch (method) {
    case GemmMethod::fp64:
    case GemmMethod::streamed: return matrix_units(device, Arithmetic::fp64);
    case GemmMethod::fp32:
    case GemmMethod::cutoff: return Arithmetic::fp32;
    default: return Arithmetic::tensor_tf32;
  }
}

void plan_streaming(const Device& device, const Product& product, Case& result) {
  constexpr std::int64_t kMostParts = 32;
  const std::int64_t n = product.n;
  const StreamedTiles tiles = StreamedTiles::within(product.memory_limit, n);
  const std::int64_t parts = divide_up(n, tiles.side);
  if (parts > kMostParts) {
    throw InputError(
        fmt::format("--memory-limit: {} is too little for --n {}: C would need {} tiles per side, "
                    "and the limit is {}",
                    format_bytes(product.memory_limit), n, parts, kMostParts));
  }
  require_device_memory(device, kLibraryBytes + tiles.bytes(), "--memory-limit");
  require_host_memory(device, 3 * n * n * 8, "--n");
  // A and B each cross the link `parts` times.
  result = on_roofline(device, units_of(device, product.method), result.work,
                       static_cast<double>(2 * parts * n * n * 8),
                       {"link", link_limit(device, device.condition.max_link)});
  result.metrics.update({{"tile", tiles.side}, {"device_bytes", tiles.bytes()}});
}

Case plan(const Device& device, const Fields& params) {
  Product product{method_of(params), params.integer("n"), params.text("inputs") == "wide",
                  as_number(params["threshold"]).value_or(0)};
  const GemmMethod method = product.method;
  const std::int64_t elements = product.n * product.n;
  const Arithmetic units = units_of(device, method);
  const double flops = 2 * std::pow(product.n, 3);
  const bool is_double = method == GemmMethod::fp64 || method == GemmMethod::cutoff;
  const std::int64_t bytes = 3 * elements * (is_double ? 8 : 4);
  product.least_seconds = flops / expected_flops(device, units);
  Case result =
      on_roofline(device, units, flops, static_cast<double>(bytes), memory_level(device, bytes));

  if (method == GemmMethod::streamed) {
    if (!params.has("memory-limit")) throw InputError("--kernel streamed needs --memory-limit");
    product.memory_limit = params.integer("memory-limit");
    plan_streaming(device, product, result);
  } else {
    const std::int64_t needed =
        kLibraryBytes + (method == GemmMethod::fp64 ? bytes : kDoublesWithCheck * elements * 8);
    if (!params.has("memory-limit")) require_device_memory(device, needed, "--n");
    if (needed > usable_bytes(device))
      result.skip_reason = "the device cannot hold the whole product";
  }
  // The extra bf16 product has twice the work at twice the rate of tf32, so the peak is halved.
  if (method == GemmMethod::split)
    result.limit = result.limit.scaled(0.5, "/ 2", Basis::theoretical);
  if (const auto& rate = device.architecture.ops_per_clock(units); rate && rate->value == 0)
    result.skip_reason = device.reported.arch + " has no tf32";
  // A shorter product does not reach the power limit, nor do the scattered loads of `cutoff`.
  constexpr double kHeavySeconds = 0.2e-3;
  if (product.least_seconds > kHeavySeconds && method != GemmMethod::cutoff)
    result.limited_by = LimitedBy::power;
  if (method == GemmMethod::streamed) result.limited_by = LimitedBy::gpu_and_host;
  result.variability = 0.1;
  result.run = [product, address = device.condition.pci_address](Harness& harness) {
    if (product.method != GemmMethod::streamed) return run_resident(harness, product);
    const NumaBinding binding(address);
    return run_streamed(harness, product);
  };
  return result;
}

/// Divides each of our kernels' rate and error by those of cuBLAS at the same precision.
void compare_with_own_type(std::span<Result> rows) {
  for (Result& row : rows) {
    if (row.params.has("type") || !row.value) continue;
    const Value type = row.params.text("kernel") == "split" ? "fp32" : "fp64";
    for (const Result& vendor : rows) {
      const auto shares = [&](const char* name) { return vendor.params[name] == row.params[name]; };
      if (vendor.params["type"] != type || vendor.status != Status::passed || !vendor.value ||
          !shares("n") || !shares("inputs"))
        continue;
      row.metrics.set("over_vendor", *row.value / *vendor.value);
      if (const auto error = as_number(vendor.metrics["error"]); error > 0)
        row.metrics.set("error_over_vendor", as_number(row.metrics["error"]).value() / *error);
    }
  }
}

std::vector<Value> default_n(const Device& device, const Fields& /*earlier*/) {
  constexpr double kLongestSeconds = 0.05;
  std::int64_t n = 8192;
  while (2 * std::pow(n, 3) / expected_flops(device, units_of(device, GemmMethod::fp64)) >
             kLongestSeconds ||
         kDoublesWithCheck * n * n * 8 > usable_bytes(device) * 3 / 4)
    n /= 2;
  return {n};
}

/// One set of defaults with --memory-limit, and another without.
auto by_streaming(const std::vector<Value>& with, const std::vector<Value>& without) {
  return [=](const Device& /*device*/, const Fields& earlier) {
    return earlier.has("memory-limit") ? with : without;
  };
}

std::vector<Value> default_thresholds(const Device& /*device*/, const Fields& earlier) {
  if (earlier.text("inputs") == "wide") return {1e2, 1e3, 1e4, 1e6, 1e8};
  return {0.999};
}

std::vector<Value> parse_thresholds(std::string_view text) {
  std::vector<Value> thresholds;
  for (const std::string_view part : split(text, ','))
    thresholds.emplace_back(parse_real(trim(part)));
  return thresholds;
}

Description description() {
  return {.metrics = {{"bound", "bound"},
                      {"large_share", "large", Notation::small_percent},
                      {"error", "error", Notation::scientific},
                      {"max_error", "max error", Notation::scientific},
                      {"error_over_vendor", "error/vendor", Notation::ratio},
                      {"over_vendor", "/vendor", Notation::ratio}},
          .plot = Plot{.title = "Speed beside error",
                       .x = {"error"},
                       .x_label = "error against fp64",
                       .y_scale = Plot::Scale::log,
                       .panels = {"n", "inputs"},
                       .curves = {"kernel", "type", "memory-limit"},
                       .guide = Plot::Guide::levels,
                       .point_label = "threshold"}};
}

}  // namespace

Benchmark gemm_benchmark() {
  return {.name = "gemm",
          .summary =
              "A large product: speed beside error in mixed precisions, or streamed from the host",
          .axes = {{.name = "memory-limit",
                    .help = "Stream an fp64 product from the host, through this much device memory",
                    .kind = Axis::Kind::bytes,
                    .least = 1 << 20,
                    .only_if_given = true},
                   {.name = "kernel",
                    .help = "One cuBLAS call; large elements in fp64; fp32 split for the tensor "
                            "cores; or from the host",
                    .choices = {"vendor", "cutoff", "split", "streamed"},
                    .defaults = "the first three; with --memory-limit, vendor and streamed",
                    .sweep = by_streaming({"vendor", "streamed"}, {"vendor", "cutoff", "split"})},
                   {.name = "type",
                    .help = "The precision of the cuBLAS call",
                    .choices = {"fp64", "fp32", "tf32"},
                    .defaults = "all; with --memory-limit, fp64",
                    .sweep = by_streaming({"fp64"}, {"fp64", "fp32", "tf32"}),
                    .applies = only_where("kernel", "vendor")},
                   {.name = "n",
                    .help = "Rows and columns of each matrix",
                    .kind = Axis::Kind::count,
                    .most = 1 << 18,
                    .defaults = "8192, or less on a small card",
                    .sweep = default_n},
                   {.name = "inputs",
                    .help = "Between -1 and 1, or with a few elements of up to 10^12",
                    .choices = {"uniform", "wide"},
                    .defaults = "both; with --memory-limit, uniform",
                    .sweep = by_streaming({"uniform"}, {"uniform", "wide"})},
                   {.name = "threshold",
                    .help = "For cutoff: larger elements go in fp64",
                    .kind = Axis::Kind::text,
                    .defaults = "0.999 for uniform inputs, 1e2 to 1e8 for wide ones",
                    .sweep = default_thresholds,
                    .applies = only_where("kernel", "cutoff"),
                    .parse = parse_thresholds,
                    .form = "X,..."}},
          .plan = plan,
          .conclude = compare_with_own_type,
          .is_workload = true,
          .description = description(),
          .tests = {.axes = {{"n", {"256"}}}, .repeats_overwrite = in_every_row}};
}

}  // namespace gpubench
