// Bank conflicts, for lanes at a stride or in any pattern.
#include <fmt/format.h>

#include "benches/list.hpp"
#include "benches/memory/shared/request_case.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kHighestElement = 1 << 20;

Case plan(const Device& device, const Fields& params) {
  const bool by_lane = params.has("lanes");
  const SharedTraffic traffic = request_traffic(
      device, params.choice<SharedMode>("mode"), static_cast<int>(params.integer("width")),
      by_lane ? std::get<Integers>(params["lanes"])
              : strided_lanes(device, params.integer("stride")));
  if (std::ssize(traffic.lanes) != traffic.warp_size) {
    throw InputError(fmt::format("--lanes: {} elements were given, and a warp of {} has {} lanes",
                                 traffic.lanes.size(), device.reported.name, traffic.warp_size));
  }
  if (traffic.tile_bytes() > device.reported.shared_bytes_per_block) {
    throw InputError(fmt::format(
        "--{}: reaching element {} at {} bits takes {} of shared memory, and a block of {} has {}",
        by_lane ? "lanes" : "stride", std::ranges::max(traffic.lanes), traffic.bits,
        format_bytes(traffic.tile_bytes()), device.reported.name,
        format_bytes(device.reported.shared_bytes_per_block)));
  }
  return request_case(device, traffic);
}

Description description() {
  return {.metrics = request_metrics(),
          .plot = Plot{.title = "Bank conflicts, measured and predicted",
                       .x = {"stride"},
                       .x_label = "stride, in elements",
                       .x_scale = Plot::Scale::linear,
                       .y = "cycles_per_request",
                       .y_scale = Plot::Scale::log,
                       .panels = {"width"},
                       .curves = {"mode"},
                       .model = "predicted_cycles"}};
}

}  // namespace

Benchmark banks_benchmark() {
  return {.name = "banks",
          .summary = "Shared-memory bank conflicts, measured and predicted",
          .axes = {{.name = "mode", .help = "Loads or stores", .choices = choices_of<Direction>()},
                   shared_width_axis("32,64,128"),
                   {.name = "stride",
                    .help = "Elements from one lane to the next",
                    .kind = Axis::Kind::index,
                    .most = kHighestElement,
                    .defaults = "0..33"},
                   {.name = "lanes",
                    .help = "The element that each lane touches; repeat for more patterns",
                    .kind = Axis::Kind::pattern,
                    .most = kHighestElement,
                    .replaces = "stride"}},
          .plan = plan,
          .description = description()};
}

}  // namespace gpubench
