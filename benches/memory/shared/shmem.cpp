// Shared-memory bandwidth without conflicts. Each byte that a thread loads or stores counts once.
#include <fmt/format.h>

#include <algorithm>

#include "benches/list.hpp"
#include "benches/memory/per_sm.hpp"
#include "benches/memory/shared/traffic.hpp"
#include "common/base/errors.hpp"
#include "common/base/rounding.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kLargestBlock = 1024;

/// Launching and filling the tile take about 6 us, which this keeps under 0.2% of a sample.
constexpr double kSampleSeconds = 5e-3;

Value saturating_threads(const Device& device) {
  return std::min(kLargestBlock, device.max_threads_per_sm());
}

std::vector<Direction> directions_of(SharedMode mode) {
  if (mode == SharedMode::mixed) return {Direction::load, Direction::store};
  return {mode == SharedMode::store ? Direction::store : Direction::load};
}

std::vector<Value> default_widths(const Device& /*device*/, const Fields& earlier) {
  std::vector<Value> widths;
  for (const int bits : kAccessWidths) {
    if (has_width(earlier.choice<SharedMode>("mode"), bits)) widths.emplace_back(bits);
  }
  return widths;
}

Counter counter_of(SharedMode mode) {
  if (mode == SharedMode::shuffle) return Counter::shuffle_bytes;
  return mode == SharedMode::cluster ? Counter::cluster_bytes : Counter::shared_bytes;
}

Case plan(const Device& device, const Fields& params) {
  const std::int64_t threads = params.integer("threads");
  const std::int64_t blocks = divide_up(threads, kLargestBlock);
  const std::int64_t granule = blocks * device.reported.warp_size;
  if (threads > device.max_threads_per_sm()) {
    throw InputError(fmt::format("--threads: {} is more than the {} that an SM of {} holds",
                                 threads, device.max_threads_per_sm(), device.reported.name));
  }
  if (threads % granule != 0) {
    throw InputError(
        fmt::format("--threads: {} does not make blocks of whole warps; use a multiple of {}",
                    threads, granule));
  }

  const auto mode = params.choice<SharedMode>("mode");
  SharedTraffic traffic{.mode = mode,
                        .bits = static_cast<int>(params.integer("width")),
                        .sms = device.sms(),
                        .blocks_per_sm = blocks,
                        .threads = threads / blocks,
                        .warp_size = device.reported.warp_size,
                        .per_sm = params.has("per-sm")};
  if (!has_width(mode, traffic.bits))
    return {.skip_reason = fmt::format("{} does not support this width", name_of(mode))};
  if (const auto lack = missing_feature_reason(feature_of(mode), device))
    return {.skip_reason = lack};
  Limit limit = shared_limit(device, directions_of(mode), traffic.bits, mode <= SharedMode::mixed);
  if (mode == SharedMode::cluster) {
    if (blocks > 1)
      return {.skip_reason =
                  "with two blocks per SM, both blocks of a cluster could run on one SM"};
    traffic.sms -= traffic.sms % 2;
    traffic.least_shared_bytes = device.reported.shared_bytes_per_multiprocessor / 2 + 1;
    limit = Limit();
  }

  const auto bytes_per_sm = static_cast<double>(traffic.bytes_per_sm_and_repeat());
  return {.work = bytes_per_sm * static_cast<double>(traffic.sms),
          .limit = limit,
          .claim = {counter_of(mode)},
          .metrics = {{"bytes_per_clock_per_sm", Null()}},
          .run = [=](Harness& harness) {
            Outcome outcome = run_shared_traffic(harness, traffic, kSampleSeconds);
            if (const auto cycles = outcome.timing.cycles()) {
              outcome.metrics.set("bytes_per_clock_per_sm", bytes_per_sm / *cycles);
            }
            return outcome;
          }};
}

Description description() {
  return {.metrics = {{"bytes_per_clock_per_sm", "B/clk/SM", Notation::one_decimal}},
          .headlines = {{"Shared memory load", "mode=load/"},
                        {"Shared memory store", "mode=store/", {}, true},
                        {"Shared memory mixed", "mode=mixed/", {}, true}},
          .smoke = {{"mode=load/width=128", SmokeRow::Part::shared}},
          .plot = std::nullopt};
}

}  // namespace

Benchmark shmem_benchmark() {
  Axis width = shared_width_axis("32,64,128, where the mode has them");
  width.sweep = default_widths;
  return {.name = "shmem",
          .summary = "Shared-memory bandwidth",
          .axes = {per_sm_axis(),
                   {.name = "mode",
                    .help = "The instruction; mixed is half loads and half stores, and cluster "
                            "reads another SM",
                    .choices = choices_of<SharedMode>(),
                    .defaults = "load,store,mixed"},
                   width,
                   {.name = "threads",
                    .help = "Threads on each SM",
                    .kind = Axis::Kind::count,
                    .most = 65536,
                    .defaults = "enough to saturate",
                    .automatic = saturating_threads}},
          .plan = plan,
          .description = description(),
          .tests = {.axes = {{"mode", {"all"}}, {"width", {"all"}}}}};
}

}  // namespace gpubench
