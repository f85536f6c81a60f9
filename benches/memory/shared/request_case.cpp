#include "benches/memory/shared/request_case.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "common/device/bank_model.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kThreads = 1024;
constexpr double kSampleSeconds = 1.5e-3;
constexpr double kAgreement = 0.02;

void compare_with_model(double cycles, const BankPrediction& predicted, Outcome& outcome) {
  const bool agrees = std::abs(cycles / predicted.cycles - 1) <= kAgreement;
  outcome.metrics.set("agrees_with_model", agrees);
  if (agrees) return;
  const std::string message = fmt::format(
      "measured {:.2f} cycles a request, but the model gives {}", cycles, predicted.cycles);
  if (predicted.from.standing != Standing::measured) {
    outcome.warnings.push_back(message + "; it has not been measured on this architecture");
  } else {
    outcome.doubt = message;
  }
}

}  // namespace

Integers strided_lanes(const Device& device, std::int64_t stride) {
  Integers lanes;
  for (std::int64_t lane = 0; lane < device.reported.warp_size; ++lane)
    lanes.push_back(lane * stride);
  return lanes;
}

SharedTraffic request_traffic(const Device& device, SharedMode mode, int bits, Integers lanes) {
  return {.mode = mode,
          .bits = bits,
          .sms = device.sms(),
          .threads = std::min(kThreads, device.max_threads_per_sm()),
          .warp_size = device.reported.warp_size,
          .lanes = std::move(lanes)};
}

Case request_case(const Device& device, const SharedTraffic& traffic) {
  const Access access{stores(traffic.mode) ? Direction::store : Direction::load, traffic.bits};
  const std::int64_t warp_size = device.reported.warp_size;
  const auto request_bytes = static_cast<double>(warp_size * access.bytes());
  const auto bytes_per_sm = static_cast<double>(traffic.bytes_per_sm_and_repeat());
  auto predicted =
      predict_request(device.architecture, access, std::span(traffic.lanes).first(warp_size));
  if (predicted && traffic.mode == SharedMode::ldmatrix)
    predicted->from = by_analogy(predicted->from);
  const auto unit_stride = predict_request(device.architecture, access, strided_lanes(device, 1));

  Case result{.work = bytes_per_sm * static_cast<double>(device.sms()),
              .limit = not_in_table(device, "bank model at this width"),
              .claim = {Counter::shared_requests, 1 / request_bytes},
              .metrics = {{"cycles_per_request", Null()},
                          {"predicted_cycles", Null()},
                          {"conflict_degree", Null()},
                          {"bandwidth_left", Null()},
                          {"agrees_with_model", Null()}}};
  if (predicted && unit_stride) {
    result.limit =
        Limit::per_sm_clock(device, request_bytes / predicted->cycles,
                            fmt::format("{:.4g} B/clk", request_bytes / predicted->cycles),
                            Basis::model, predicted->from);
    result.claim.wavefronts_per_request = predicted->wavefronts;
    result.metrics.update({{"predicted_cycles", predicted->cycles},
                           {"conflict_degree", predicted->conflict_degree},
                           {"bandwidth_left", unit_stride->cycles / predicted->cycles}});
  }
  result.run = [=](Harness& harness) {
    Outcome outcome = run_shared_traffic(harness, traffic, kSampleSeconds);
    if (const auto repeat_cycles = outcome.timing.cycles()) {
      const double cycles = *repeat_cycles * request_bytes / bytes_per_sm;
      outcome.metrics.set("cycles_per_request", cycles);
      if (unit_stride) outcome.metrics.set("bandwidth_left", unit_stride->cycles / cycles);
      if (predicted) compare_with_model(cycles, *predicted, outcome);
    }
    return outcome;
  };
  return result;
}

std::vector<Quantity> request_metrics() {
  return {{"cycles_per_request", "cycles", Notation::two_decimals},
          {"predicted_cycles", "predicted", Notation::prefixed},
          {"conflict_degree", "ways"},
          {"bandwidth_left", "left", Notation::percent, true}};
}

}  // namespace gpubench
