// Bandwidth against the size of the working set, and through the texture and constant paths. Each
// byte that a thread loads or stores counts once, so a uniform constant counts once for each lane.
#include <fmt/format.h>

#include <algorithm>

#include "benches/list.hpp"
#include "benches/memory/cache/paths.hpp"
#include "benches/memory/plateaus.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

/// Sizes per SM: one that fits any texture cache, the minimum (one step of the smallest block), and
/// the maximum (what an int can index).
constexpr std::int64_t kTextureBytes = 16 << 10;
constexpr std::int64_t kLeastBytes = std::int64_t{kLaneGroup} * kBytesPerStep;
constexpr std::int64_t kMostBytes = std::int64_t{4} << 30;

bool sweeps_size(const Fields& params) {
  return params.choice<CacheMode>("mode") <= CacheMode::write;
}

std::vector<Value> default_widths(const Device& /*device*/, const Fields& earlier) {
  // These widths give the highest bandwidth on Hopper.
  if (sweeps_size(earlier))
    return {earlier.choice<CacheMode>("mode") == CacheMode::read ? 64 : 128};
  return {kAccessWidths.begin(), kAccessWidths.end()};
}

std::vector<Value> default_sizes(const Device& device, const Fields& /*earlier*/) {
  const std::int64_t quarter_of_l1 = value_or(device.architecture.l1_bytes, kMostBytes) / 4;
  return half_octaves(std::clamp(quarter_of_l1, kLeastBytes, 4 * kLeastBytes) * device.sms(),
                      sweep_end_bytes(device));
}

/// Whether the working set fits easily in the first cache on the mode's path. If it does, warps
/// need no barrier to keep them together.
bool fits_easily(const Device& device, CacheMode mode, const Slices& slices) {
  if (mode == CacheMode::texture) return true;
  if (mode != CacheMode::read) return 2 * slices.bytes() <= device.l2_bytes();
  return 4 * slices.bytes_per_block() <=
         3 * value_or<std::int64_t>(device.architecture.l1_bytes, 64 << 10);
}

/// Makes a case that calls `run` and adds the metric `bytes_per_clock_per_sm`.
template <class Run>
Case per_sm_case(const Device& device, std::int64_t bytes_per_sm, Run run) {
  return {.work = static_cast<double>(bytes_per_sm * device.sms()),
          .metrics = {{"bytes_per_clock_per_sm", Null()}},
          .run = [=](Harness& harness) {
            Outcome outcome = run(harness);
            if (const auto cycles = outcome.timing.cycles()) {
              outcome.metrics.set("bytes_per_clock_per_sm",
                                  static_cast<double>(bytes_per_sm) / *cycles);
            }
            return outcome;
          }};
}

Case plan(const Device& device, const Fields& params) {
  const auto mode = params.choice<CacheMode>("mode");
  const int bits = static_cast<int>(params.integer("width"));
  if (mode == CacheMode::constant_uniform || mode == CacheMode::constant_divergent) {
    return per_sm_case(device, std::int64_t{kConstantThreads} * kConstantBytesPerRepeat,
                       [=, sms = device.sms()](Harness& harness) {
                         return run_constant(harness, mode == CacheMode::constant_divergent, bits,
                                             sms);
                       });
  }

  const std::int64_t size =
      sweeps_size(params) ? params.integer("size") : kTextureBytes * device.sms();
  Slices slices = Slices::within(size, device.sms());
  if (slices.threads == 0) {
    throw InputError(fmt::format("--size: {} is less than {} for each of {} SMs",
                                 format_bytes(size), format_bytes(kLeastBytes), device.sms()));
  }
  if (slices.bytes_per_block() > kMostBytes) {
    throw InputError(fmt::format("--size: {} is more than {} for each SM", format_bytes(size),
                                 format_bytes(kMostBytes)));
  }
  slices.lockstep = !fits_easily(device, mode, slices);
  require_device_memory(device, slices.bytes(), "--size");
  Case result = per_sm_case(device, slices.bytes_per_block(), [=](Harness& harness) {
    return run_slices(harness, mode, bits, slices);
  });
  result.claim = {Counter::l1_bytes};
  if (mode == CacheMode::texture) return result;

  const MemoryLevel level = mode == CacheMode::read
                                ? level_through_l1(device, slices.bytes_per_block(), slices.blocks)
                                : memory_level(device, slices.bytes());
  result.limit = level.limit;
  result.claim = {counter_of_level(level.name)};
  if (level.name != "L1") {
    // Stores to L2 vary more with physical addresses than loads do.
    const double of_stores = mode == CacheMode::write && level.name == "L2" ? 0.08 : 0;
    const std::int64_t cache_bytes = device.last_level_cache_bytes();
    result.variability = std::max(edge_variability(slices.bytes(), cache_bytes), of_stores);
    result.limited_by = edge_limit(slices.bytes(), cache_bytes);
  }
  result.metrics.update({{"level", level.name}, {"working_set_bytes", slices.bytes()}});
  return result;
}

Description description() {
  return {
      .metrics = {{"level", "level"},
                  {"bytes_per_clock_per_sm", "B/clk/SM", Notation::one_decimal},
                  {"plateau_value", "", Notation::giga},
                  {"plateau_end_bytes", "", Notation::bytes}},
      .notes = {{"{plateau} plateau of {mode}: {plateau_value} GB/s, up to {plateau_end_bytes}"}},
      .headlines = {{"L1", "mode=read/", {{"plateau", "L1"}}},
                    {"L2", "mode=read", {{"plateau", "L2"}}}},
      .plot = Plot{.title = "Bandwidth against working set",
                   .x = {"size"},
                   .x_label = "working set of all SMs",
                   .y_scale = Plot::Scale::log,
                   .curves = {"mode", "width"}}};
}

}  // namespace

Benchmark cache_benchmark() {
  Axis width = width_axis("64 for read, 128 for read-l2 and write, else all");
  width.sweep = default_widths;
  return {.name = "cache",
          .summary = "Bandwidth from L1 to DRAM, and of the texture and constant paths",
          .axes = {{.name = "mode",
                    .help = "The path; read-l2 skips L1",
                    .choices = choices_of<CacheMode>()},
                   width,
                   {.name = "size",
                    .help = "The working set of all SMs together, for read, read-l2 and write",
                    .kind = Axis::Kind::bytes,
                    .defaults = "from L1 to DRAM",
                    .sweep = default_sizes,
                    .applies = sweeps_size}},
          .plan = plan,
          .conclude = name_plateaus,
          .description = description()};
}

}  // namespace gpubench
