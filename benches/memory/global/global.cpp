// Global-memory bandwidth. Each array that a mode reads or writes counts once, and nothing else.
#include <fmt/format.h>

#include "benches/list.hpp"
#include "benches/memory/global/stream.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

/// For a shorter kernel, the few microseconds between launches visibly lower the bandwidth.
constexpr double kShortKernelSeconds = 40e-6;
/// For a smaller working set, whole sectors and launch traffic dominate the hardware counters.
constexpr std::int64_t kLeastCountedBytes = std::int64_t{64} << 10;

/// With a smaller working set, a kernel may end before a busy host has launched the next.
constexpr std::int64_t kLeastBytesAheadOfHost = std::int64_t{32} << 20;

Value default_size(const Device& device) { return dram_array_bytes(device, 3); }

Case plan(const Device& device, const Fields& params) {
  const std::int64_t size = params.integer("size");
  const int bits = static_cast<int>(params.integer("width"));
  const Stream stream{
      params.choice<StreamMode>("mode"), bits, size / (bits / 8),
      device.reported.shared_bytes_per_multiprocessor * device.sms_per_multiprocessor()};
  if (stream.elements == 0) {
    throw InputError(
        fmt::format("--size: {} is less than one {}-bit access", format_bytes(size), bits));
  }
  const std::int64_t working_set = arrays_of(stream.mode) * stream.elements * (bits / 8);
  require_device_memory(
      device, working_set,
      fmt::format("--size: {} on arrays of {}", name_of(stream.mode), format_bytes(size)));

  const MemoryLevel level = memory_level(device, working_set);
  return {.work = static_cast<double>(working_set),
          .limit = level.limit,
          .claim = working_set < kLeastCountedBytes ? Claim{} : Claim{counter_of_level(level.name)},
          .metrics = {{"level", level.name},
                      {"elements", stream.elements},
                      {"working_set_bytes", working_set}},
          .run =
              [stream](Harness& harness) {
                Outcome outcome = run_stream(harness, stream);
                const auto& seconds = outcome.timing.seconds;
                if (seconds && seconds->median < kShortKernelSeconds) {
                  outcome.warnings.emplace_back("at this size, launch overhead lowers the figure");
                }
                return outcome;
              },
          .limited_by =
              working_set < kLeastBytesAheadOfHost ? LimitedBy::gpu_and_host : LimitedBy::gpu};
}

Description description() {
  return {.metrics = {{"level", "level"},
                      {"threads_per_block", "block"},
                      {"bytes_per_thread", "B/thread"}},
          .headlines = {{"DRAM read", "mode=read/", {{"level", "DRAM"}}},
                        {"DRAM write", "mode=write/", {{"level", "DRAM"}}},
                        {"DRAM copy", "mode=copy/", {{"level", "DRAM"}}},
                        {"DRAM triad", "mode=triad/", {{"level", "DRAM"}}, true}},
          .smoke = {{"mode=read/width=128", SmokeRow::Part::dram},
                    {"mode=copy/width=128", SmokeRow::Part::dram}},
          .plot = std::nullopt};
}

}  // namespace

Benchmark global_benchmark() {
  return {.name = "global",
          .summary = "Global-memory bandwidth",
          .axes = {{.name = "mode",
                    .help = "What is done with the arrays",
                    .choices = choices_of<StreamMode>()},
                   width_axis("128"),
                   {.name = "size",
                    .help = "Bytes in each array",
                    .kind = Axis::Kind::bytes,
                    .defaults = "chosen from the cache size and free memory",
                    .automatic = default_size}},
          .plan = plan,
          .description = description(),
          .tests = {.repeats_overwrite = [](const Fields& params) {
            return writes_c(params.choice<StreamMode>("mode"));
          }}};
}

}  // namespace gpubench
