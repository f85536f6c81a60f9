// Copies between host and GPU, and between GPUs. Each byte that arrives counts once, so `both`
// gives the sum of its two directions.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "benches/list.hpp"
#include "benches/memory/transfer/copies.hpp"
#include "common/base/errors.hpp"
#include "common/device/memory_budget.hpp"
#include "common/device/numa.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kKiB = 1 << 10;
constexpr std::int64_t kMiB = 1 << 20;

bool is_peer(const Fields& params) { return params.choice<Route>("direction") == Route::peer; }

bool is_pageable(const Fields& params) {
  return !is_peer(params) && params.choice<HostMemory>("memory") == HostMemory::pageable;
}

std::vector<Value> default_peers(const Device& device, const Fields& /*earlier*/) {
  std::vector<Value> peers;
  peers.reserve(device.condition.peers.size());
  for (const Peer& peer : device.condition.peers) peers.emplace_back(peer.index);
  // Without peers, one skipped row gives the reason.
  if (peers.empty()) peers.emplace_back("none");
  return peers;
}

std::vector<Value> default_engines(const Device& /*device*/, const Fields& earlier) {
  if (is_peer(earlier) || is_pageable(earlier)) return {name_of(Engine::copy)};
  return choices_of<Engine>();
}

std::vector<Value> default_sizes(const Device& /*device*/, const Fields& earlier) {
  if (is_peer(earlier)) return {64 * kMiB};
  if (is_pageable(earlier)) return {4 * kKiB, 256 * kKiB, 16 * kMiB};
  return {4 * kKiB, 32 * kKiB, 256 * kKiB, 2 * kMiB, 16 * kMiB, 128 * kMiB};
}

Case plan_peer(const Device& device, const Fields& params, Copies copies) {
  const auto& peers = device.condition.peers;
  const auto peer =
      std::ranges::find(peers, params["peer"], [](const Peer& each) { return Value(each.index); });
  if (peer == peers.end() && as_number(params["peer"])) {
    throw InputError(
        fmt::format("--peer: {} is not another GPU of this machine", to_text(params["peer"])));
  }
  if (peer == peers.end()) return {.skip_reason = "there is no second GPU"};
  copies.peer = *peer;
  Case result{.limit = peer->link == "PCIe"
                           ? link_limit(device, device.condition.link)
                           : Limit::unknown("the table has no rate for this kind of link"),
              .metrics = {{"link", peer->link}},
              .run = [copies, device](Harness& harness) {
                Outcome outcome = run_copies(harness, copies);
                if (copies.peer.link == "PCIe") outcome.limit = link_limit(device, harness.link());
                return outcome;
              }};
  if (copies.engine == Engine::kernel && peer->link == "host")
    result.skip_reason = "a kernel cannot reach this peer's memory";
  return result;
}

Case plan_host(const Device& device, const Fields& params, Copies copies, int ways) {
  copies.memory = params.choice<HostMemory>("memory");
  require_host_memory(device, ways * copies.words * 4, "--size");
  const auto limit_of = [=](PcieLink link) {
    const Limit one_way = link_limit(device, link);
    return ways == 1 ? one_way : one_way.scaled(ways, "x 2 ways", Basis::theoretical);
  };
  Case result{.limit = limit_of(device.condition.link),
              .metrics = {{"numa_node", Null()}},
              .run = [=, address = device.condition.pci_address](Harness& harness) {
                const NumaBinding binding(address);
                Outcome outcome = run_copies(harness, copies);
                outcome.limit = limit_of(harness.link());
                outcome.metrics.set("numa_node", or_null(binding.node()));
                return outcome;
              }};
  if (copies.engine == Engine::kernel && is_pageable(params))
    result.skip_reason = "a kernel cannot reach pageable memory";
  return result;
}

Case plan(const std::shared_ptr<PinnedBlocks>& spare, const Device& device, const Fields& params) {
  const Copies copies{.route = params.choice<Route>("direction"),
                      .engine = params.choice<Engine>("engine"),
                      .words = params.integer("size") / 4,
                      .sms = device.sms(),
                      .spare = spare};
  const int ways = copies.route == Route::both ? 2 : 1;
  require_device_memory(device, ways * copies.words * 4, "--size");
  Case result =
      is_peer(params) ? plan_peer(device, params, copies) : plan_host(device, params, copies, ways);
  // Every copy shares the host's memory and links with other users. Small copies are also limited
  // by the host's threads, and pageable ones by its copy to a staging buffer.
  const bool fills_the_link = !is_pageable(params) && copies.words * 4 >= 16 * kMiB;
  result.limited_by = fills_the_link ? LimitedBy::gpu_and_host : LimitedBy::host;
  result.variability = fills_the_link ? kHostVariability : 0;
  result.work = static_cast<double>(ways * copies.words * 4);
  return result;
}

Description description() {
  return {.metrics = {{"link", "link"}, {"numa_node", "node"}},
          .headlines = {{"Host to GPU", "direction=to-device/"},
                        {"GPU to host", "direction=to-host/"},
                        {"GPU to GPU", "direction=peer/"}},
          .smoke = {{"direction=to-device/memory=pinned/engine=copy/size=134217728",
                     SmokeRow::Part::link},
                    {"direction=to-host/memory=pinned/engine=copy/size=134217728",
                     SmokeRow::Part::link}},
          .plot = Plot{.title = "Transfers",
                       .x = {"size"},
                       .x_label = "size of each copy",
                       .panels = {"direction"},
                       .curves = {"memory", "peer", "engine"},
                       .guide = Plot::Guide::peak}};
}

}  // namespace

Benchmark transfer_benchmark() {
  return {
      .name = "transfer",
      .summary = "Copies between host and GPU, and between GPUs",
      .axes = {{.name = "direction", .help = "Where the data goes", .choices = choices_of<Route>()},
               {.name = "memory",
                .help = "The host's memory",
                .choices = choices_of<HostMemory>(),
                .applies = [](const Fields& earlier) { return !is_peer(earlier); }},
               {.name = "peer",
                .help = "The GPU that receives, for peer",
                .kind = Axis::Kind::index,
                .most = 1024,
                .defaults = "all other GPUs",
                .sweep = default_peers,
                .applies = is_peer},
               {.name = "engine",
                .help = "The copy engine, or a kernel's loads and stores",
                .choices = choices_of<Engine>(),
                .defaults = "both for pinned memory, else copy",
                .sweep = default_engines},
               {.name = "size",
                .help = "Bytes in each copy",
                .kind = Axis::Kind::bytes,
                .least = 4,
                .defaults = "4KiB to 128MiB",
                .sweep = default_sizes}},
      .plan = std::bind_front(plan, std::make_shared<PinnedBlocks>()),
      .description = description(),
      .tests = {.repeats_overwrite = in_every_row}};
}

}  // namespace gpubench
