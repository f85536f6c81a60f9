// The bank conflicts of each access pattern (a walk) over a tile, in a given layout or the best
// one. A walk makes many warp requests, usually of equal cost. Its row reports the costliest.
#include <fmt/format.h>

#include "benches/list.hpp"
#include "benches/memory/shared/layout_options.hpp"
#include "benches/memory/shared/request_case.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

/// Throws unless each lane's vector is contiguous, aligned, and inside one row.
void require_whole_vectors(const TileLayout& layout, std::string_view name, NamedAccess named) {
  const int bits = named.walk.access.bits;
  const int vector = bits / layout.element_bits;
  const auto refuse = [&](const std::string& problem) {
    throw InputError(fmt::format("--access {} takes {} bits a lane, {}", name, bits, problem));
  };
  if (vector == 0) refuse(fmt::format("which is less than an element of {}", layout.element_bits));
  if (layout.columns % vector != 0)
    refuse(fmt::format("so the columns must be a multiple of {}", vector));
  if (layout.pad % vector != 0) refuse(fmt::format("so --pad must be a multiple of {}", vector));
  if (layout.swizzle.bits > 0 && 1 << layout.swizzle.base < vector)
    refuse(fmt::format("so M of --swizzle must be at least {}",
                       std::countr_zero(static_cast<unsigned>(vector))));
  if (named.mode == SharedMode::ldmatrix && layout.rows % 8 != 0)
    refuse("from matrices of 8 rows, so the rows must be a multiple of 8");
}

struct WalkCost {
  std::optional<BankPrediction> worst;
  double mean_cycles = 0;
  Integers costliest;  ///< The requests that cost `worst`. Without a model, all of them.
};

WalkCost cost_of(const Device& device, const TileLayout& layout, TileAccess walk) {
  const std::int64_t warp_size = device.reported.warp_size;
  const std::int64_t requests = request_count(layout, walk, warp_size);
  WalkCost cost;
  for (std::int64_t request = 0; request < requests; ++request) {
    const auto predicted = predict_request(device.architecture, walk.access,
                                           request_lanes(layout, walk, warp_size, request));
    if (predicted) {
      cost.mean_cycles += predicted->cycles / static_cast<double>(requests);
      const auto rank = [](const BankPrediction& each) {
        return std::pair(each.cycles, each.wavefronts);
      };
      if (cost.worst && rank(*predicted) < rank(*cost.worst)) continue;
      if (!cost.worst || rank(*predicted) > rank(*cost.worst)) {
        cost.worst = predicted;
        cost.costliest.clear();
      }
    }
    cost.costliest.push_back(request);
  }
  return cost;
}

/// Gives each warp of the block one of `requests`, spread evenly over the list.
SharedTraffic traffic_for(const Device& device, const TileLayout& layout, NamedAccess named,
                          const Integers& requests) {
  SharedTraffic traffic = request_traffic(device, named.mode, named.walk.access.bits, {});
  const std::int64_t warps = traffic.threads / traffic.warp_size;
  for (std::int64_t warp = 0; warp < warps; ++warp) {
    const Integers lanes = request_lanes(layout, named.walk, traffic.warp_size,
                                         requests[warp * requests.size() / warps]);
    traffic.lanes.insert(traffic.lanes.end(), lanes.begin(), lanes.end());
  }
  return traffic;
}

Fields drawing_of(const Architecture& chip, Access access, const BankPrediction& request) {
  Integers lanes;
  Integers banks;
  Integers passes;
  for (const LanePlace& place : request.worst_group) {
    lanes.push_back(place.lane);
    banks.push_back(place.bank);
    passes.push_back(place.pass);
  }
  return {{"banks", chip.banks.value().value},
          {"banks_per_lane", std::max(1, access.bytes() / chip.bank_bytes.value().value)},
          {"group_lanes", lanes},
          {"lane_banks", banks},
          {"lane_passes", passes}};
}

/// Replaces `layout` with the best one, and returns metrics that describe the gain.
Fields suggest(const Device& device, const Fields& params, TileLayout& layout) {
  std::vector<TileAccess> walks;
  std::vector<std::string> costs;
  double plain_cycles = 0;
  for (const std::string_view name : split(params.text("suggest"), ',')) {
    const NamedAccess named = parse_access(name, static_cast<int>(params.integer("width")));
    require_whole_vectors(layout, name, named);
    if (missing_feature_reason(feature_of(named.mode), device)) continue;
    const auto worst = cost_of(device, layout, walks.emplace_back(named.walk)).worst;
    if (!worst) {
      throw InputError(
          fmt::format("--suggest: the table has no lane groups for {} at {} bits on {}", name,
                      named.walk.access.bits, device.reported.arch));
    }
    costs.push_back(fmt::format("{} {}", name, worst->cycles));
    plain_cycles += worst->cycles;
  }
  const auto [best, frees_all] =
      suggest_layout(device.architecture, device.reported.warp_size, layout, walks,
                     device.reported.shared_bytes_per_block);
  const std::int64_t extra = best.bytes() - layout.bytes();
  layout = best;

  std::string advice =
      fmt::format("{}x{} of {} bits: ", best.rows, best.columns, best.element_bits);
  if (!frees_all) advice += "no padding or swizzle makes all these accesses conflict-free; ";
  if (best.name() == "plain") {
    advice += frees_all ? "the plain layout is free of conflicts" : "none beats the plain layout";
  } else {
    double cycles = 0;
    for (const TileAccess& walk : walks) cycles += cost_of(device, best, walk).worst.value().cycles;
    advice += fmt::format(
        "{} {}, which takes {} more memory{}. Cycles without it: {}",
        frees_all ? "use" : "the nearest is", best.name(), extra == 0 ? "no" : format_bytes(extra),
        cycles < plain_cycles ? "" : " but saves no cycles on this chip", join(costs));
  }
  return {{"frees_all", frees_all}, {"advice", advice}};
}

void require_fit(const Device& device, const TileLayout& layout) {
  const std::int64_t most_bytes = device.reported.shared_bytes_per_block;
  if (layout.bytes() <= most_bytes) return;
  throw InputError(
      fmt::format("--tile: {}x{}, {}, takes {} of shared memory, and a block of {} has {}",
                  layout.rows, layout.columns, layout.name(), format_bytes(layout.bytes()),
                  device.reported.name, format_bytes(most_bytes)));
}

Case plan(const Device& device, const Fields& params) {
  TileLayout layout = parse_tile(params.text("tile"));
  layout.element_bits = static_cast<int>(params.integer("element"));
  require_fit(device, layout);
  const std::int64_t plain_bytes = layout.bytes();
  if (params.has("pad")) layout.pad = params.integer("pad");
  if (params.has("swizzle")) layout.swizzle = parse_swizzle(params.text("swizzle"));
  require_fit(device, layout);
  const NamedAccess named =
      parse_access(params.text("access"), static_cast<int>(params.integer("width")));
  require_whole_vectors(layout, params.text("access"), named);
  if (const auto lack = missing_feature_reason(feature_of(named.mode), device))
    return {.skip_reason = lack};
  const Fields suggestion = params.has("suggest") ? suggest(device, params, layout) : Fields();

  const WalkCost cost = cost_of(device, layout, named.walk);
  const SharedTraffic traffic = traffic_for(device, layout, named, cost.costliest);
  Case result = request_case(device, traffic);
  if (traffic.tile_bytes() > device.reported.shared_bytes_per_block) {
    result.run = [](Harness& /*harness*/) -> Outcome {
      throw CannotRun("measuring takes up to 2 KiB of shared memory after the tile");
    };
  }
  result.metrics.update({{"layout", layout.name()},
                         {"index", layout.expression()},
                         {"bytes", layout.bytes()},
                         {"extra_bytes", layout.bytes() - plain_bytes}});
  result.metrics.update(suggestion);
  if (!cost.worst) return result;
  result.metrics.set("mean_predicted_cycles", cost.mean_cycles);
  result.metrics.update(drawing_of(device.architecture, named.walk.access, *cost.worst));
  const std::int64_t requests = request_count(layout, named.walk, traffic.warp_size);
  if (std::ssize(cost.costliest) < requests) {
    result.warnings.push_back(
        fmt::format("{} of the {} requests cost this much, and the mean is {:.3g} cycles",
                    cost.costliest.size(), requests, cost.mean_cycles));
  }
  return result;
}

Description description() {
  return {.metrics = request_metrics(),
          .notes = {{"{advice}"},
                    {"// {tile}, {layout}\nindex = {index};", Note::Kind::code},
                    {"{access} of {tile}, {layout}", Note::Kind::bank_map}},
          .plot = std::nullopt};
}

}  // namespace

Benchmark layout_benchmark() {
  return {.name = "layout",
          .summary = "What a tile's layout in shared memory costs, and which is best",
          .axes = layout_axes(),
          .plan = plan,
          .description = description()};
}

}  // namespace gpubench
