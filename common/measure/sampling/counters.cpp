#include "common/measure/sampling/counters.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gpubench {
namespace {

constexpr double kExact = 0.01;

/// L2 and DRAM get a wider tolerance, since they also carry page tables, code and kernel results.
double tolerance_of(Counter counter) {
  return counter == Counter::l2_bytes || counter == Counter::dram_bytes ? 0.03 : kExact;
}

}  // namespace

Counter counter_of_level(const std::string& level) {
  if (level == "DRAM") return Counter::dram_bytes;
  return level.starts_with("L1") ? Counter::l1_bytes : Counter::l2_bytes;
}

Counter counter_of_type(Arithmetic type) {
  switch (type) {
    case Arithmetic::fp16:
    case Arithmetic::bf16: return Counter::fp16_ops;
    case Arithmetic::fp32: return Counter::fp32_ops;
    case Arithmetic::fp64: return Counter::fp64_ops;
    case Arithmetic::int32: return Counter::int32_ops;
    default: return Counter::tensor_ops;
  }
}

std::vector<Counter> counters_for(const Claim& claim) {
  std::vector counters{Counter::shared_requests, Counter::shared_wavefronts, Counter::l2_bytes,
                       Counter::dram_bytes};
  if (claim.counter) counters.push_back(*claim.counter);
  return counters;
}

std::optional<std::string> audit(const Claim& claim, double work, const Counted& counted,
                                 Fields& metrics) {
  const auto count = [&](std::optional<Counter> counter) -> std::optional<double> {
    if (!counter || !counted.per_repeat.contains(*counter)) return std::nullopt;
    return counted.per_repeat.at(*counter);
  };
  const double claimed = claim.per_work * work;
  const std::optional<double> seen = count(claim.counter);
  std::optional<double> wavefronts;
  if (count(Counter::shared_requests) >= 1 && count(Counter::shared_wavefronts))
    wavefronts = *count(Counter::shared_wavefronts) / *count(Counter::shared_requests);

  metrics.update({{"counted_as", claim.counter ? Value(name_of(*claim.counter)) : Value()},
                  {"claimed", claim.counter ? Value(claimed) : Value()},
                  {"counted", or_null(seen)},
                  {"counted_over_claimed", seen ? Value(*seen / claimed) : Value()},
                  {"wavefronts_per_request", or_null(wavefronts)},
                  {"l2_bytes", or_null(count(Counter::l2_bytes))},
                  {"dram_bytes", or_null(count(Counter::dram_bytes))},
                  {"counters_reason", or_null(counted.skip_reason)}});
  if (!seen && !counted.skip_reason)
    metrics.set("counters_reason", "this GPU has no counter for this kind of work");

  if (seen && std::abs(*seen / claimed - 1) > tolerance_of(*claim.counter)) {
    return fmt::format("the counters saw {:.3f} times the {} that are claimed", *seen / claimed,
                       name_of(*claim.counter));
  }
  const std::optional<double> predicted = claim.wavefronts_per_request;
  if (wavefronts && predicted && std::abs(*wavefronts / *predicted - 1) > kExact) {
    return fmt::format("the counters saw {:.2f} wavefronts a request, and the model gives {}",
                       *wavefronts, *predicted);
  }
  return std::nullopt;
}

}  // namespace gpubench
