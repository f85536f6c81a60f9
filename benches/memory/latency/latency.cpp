// Load latency by pointer chasing: each load's address comes from the load before it.
#include <bit>

#include "benches/list.hpp"
#include "benches/memory/latency/chase.hpp"
#include "benches/memory/per_sm.hpp"
#include "benches/memory/plateaus.hpp"
#include "common/device/memory_budget.hpp"
#include "common/device/numa.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kHostBytes = 32 << 20;

bool has_size(const Fields& params) {
  return params.choice<ChainMemory>("memory") >= ChainMemory::global;
}

std::vector<Value> default_memories(const Device& /*device*/, const Fields& earlier) {
  if (earlier.has("per-sm")) return {"shared", "l2-line", "global"};
  return {"shared", "global", "host"};
}

std::vector<Value> default_sizes(const Device& device, const Fields& earlier) {
  if (earlier.choice<ChainMemory>("memory") == ChainMemory::host) return {kHostBytes};
  std::vector<Value> sizes = half_octaves(8 << 10, sweep_end_bytes(device));
  if (!earlier.has("per-sm")) return sizes;
  const auto in_l2 = std::bit_floor(std::max<std::uint64_t>(device.reported.l2_bytes / 4, 1 << 18));
  return {static_cast<std::int64_t>(in_l2), sizes.back()};
}

Case plan(const Device& device, const Fields& params) {
  const ChaseRequest request{.memory = params.choice<ChainMemory>("memory"),
                             .bytes = has_size(params) ? params.integer("size") : 0,
                             .sms = device.sms(),
                             .cache_bytes = device.last_level_cache_bytes(),
                             .per_sm = params.has("per-sm")};
  Case result{.unit = "s",
              .work = kHopsPerRepeat,
              .claim = {Counter::global_requests},
              .metrics = {{"cycles", Null()}},
              .run = [=](Harness& harness) { return run_chase(harness, request); }};
  switch (request.memory) {
    case ChainMemory::shared: result.claim = {Counter::shared_requests}; break;
    case ChainMemory::l2_line:
      result.claim = {};
      result.variability = 0.06;
      break;
    case ChainMemory::host:
      require_host_memory(device, request.bytes, "--size");
      result.limited_by = LimitedBy::host;
      result.run = [=, address = device.condition.pci_address](Harness& harness) {
        const NumaBinding binding(address);
        return run_chase(harness, request);
      };
      break;
    case ChainMemory::global:
      require_device_memory(device, request.bytes, "--size");
      result.variability = edge_variability(request.bytes, request.cache_bytes);
      // One thread sees the L2 of one die, which is what the runtime reports.
      Device one_die = device;
      one_die.architecture.l2_bytes.reset();
      result.metrics.set("level", level_through_l1(one_die, request.bytes, 1).name);
  }
  return result;
}

Description description() {
  return {
      .metrics = {{"level", "level"},
                  {"cycles", "cycles", Notation::one_decimal},
                  {"plateau_value", "", Notation::nano},
                  {"plateau_end_bytes", "", Notation::bytes}},
      .notes = {{"{plateau} plateau of {memory}: {plateau_value} ns, up to {plateau_end_bytes}"}},
      .headlines = {{"Shared latency", "memory=shared"},
                    {"L1 latency", "memory=global/", {{"plateau", "L1"}}},
                    {"L2 latency", "memory=global/", {{"plateau", "L2"}}},
                    {"DRAM latency", "memory=global/", {{"plateau", "DRAM"}}}},
      .plot = Plot{.title = "Latency against size",
                   .x = {"size"},
                   .x_label = "size of the chain",
                   .y_scale = Plot::Scale::log,
                   .curves = {"memory"}}};
}

}  // namespace

Benchmark latency_benchmark() {
  return {.name = "latency",
          .summary = "Load latency of shared memory, and from L1 to DRAM and the host",
          .axes = {per_sm_axis(),
                   {.name = "memory",
                    .help = "Where the chain is; host is pinned, and l2-line is read by atomics",
                    .choices = choices_of<ChainMemory>(),
                    .defaults = "all but l2-line; with --per-sm, all but host",
                    .sweep = default_memories},
                   {.name = "size",
                    .help = "Bytes that the chain covers, in global or host memory",
                    .kind = Axis::Kind::bytes,
                    .least = 2 * kNodeBytes,
                    .defaults = "from L1 to DRAM; with --per-sm, one in L2 and one in DRAM",
                    .sweep = default_sizes,
                    .applies = has_size}},
          .plan = plan,
          .conclude = name_plateaus,
          .description = description()};
}

}  // namespace gpubench
