#include "common/device/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/enum_names.hpp"

namespace gpubench {
namespace {

/// A working set below this multiple of the cache size still gets enough hits to affect the result.
constexpr std::int64_t kCacheClearance = 4;

constexpr const char* kTwoLevels = "this size is served by an unknown mix of memory levels";
constexpr const char* kSlice =
    "this is a slice of a GPU, with an unknown part of the memory system";

}  // namespace

Limit Limit::unknown(std::string reason) {
  return Limit([reason = std::move(reason)](auto) { return Peak{.reason = reason}; });
}

Limit Limit::fixed(double rate, std::string formula, Basis basis, const Provenance& from) {
  return Limit([peak = Peak{rate, rate, basis, from.standing, from.source, std::move(formula)}](
                   auto) { return peak; });
}

Limit Limit::per_clock(const Device& device, double amount, std::string term, Basis basis,
                       const Provenance& from) {
  const auto rated_hz = static_cast<double>(device.reported.clock_hz);
  return Limit([=, term = std::move(term)](std::optional<double> measured_hz) -> Peak {
    const double clock_hz = measured_hz.value_or(rated_hz);
    if (clock_hz <= 0)
      return {.reason = "the runtime reports no core clock, and none was measured"};
    return {amount * clock_hz,
            rated_hz > 0 ? std::optional(amount * rated_hz) : std::nullopt,
            basis,
            from.standing,
            from.source,
            fmt::format("{} x {:.0f} MHz", term, clock_hz / 1e6)};
  });
}

Limit Limit::per_sm_clock(const Device& device, double amount, const std::string& term, Basis basis,
                          const Provenance& from) {
  return per_clock(device, amount * static_cast<double>(device.sms()),
                   fmt::format("{} {}s x {}", device.sms(), sm_name(device.reported.arch), term),
                   basis, from);
}

Limit Limit::scaled(double factor, const std::string& term, std::optional<Basis> basis) const {
  return Limit([=, at = at_](std::optional<double> clock_hz) {
    Peak peak = at(clock_hz);
    if (!peak.value) return peak;
    *peak.value *= factor;
    if (peak.rated) *peak.rated *= factor;
    peak.basis = basis.value_or(peak.basis);
    peak.formula = fmt::format("{} {}", peak.formula.value_or(""), term);
    return peak;
  });
}

Limit Limit::or_lower(const Limit& other) const {
  return Limit([first = at_, second = other.at_](std::optional<double> clock_hz) {
    const Peak a = first(clock_hz);
    const Peak b = second(clock_hz);
    // An empty optional is less than any value.
    Peak lower = a.value <= b.value ? a : b;
    lower.rated = std::min(a.rated, b.rated);
    return lower;
  });
}

Limit not_in_table(const Device& device, const std::string& what) {
  return Limit::unknown(fmt::format("the table has no {} for {}", what, device.reported.arch));
}

Limit shared_limit(const Device& device, const std::vector<Direction>& directions, int bits,
                   bool is_plain) {
  std::vector<Sourced<double>> rates;
  for (const Direction direction : directions) {
    const auto& rate = device.architecture.shared({direction, bits}).bytes_per_clock;
    if (!rate) return not_in_table(device, "shared-memory rate");
    rates.push_back(*rate);
  }
  // Where one direction is slower, as CDNA's stores are, the other may use the banks meanwhile.
  const auto [slower, faster] = std::ranges::minmax(rates, {}, &Sourced<double>::value);
  const double used = std::min(1.0, bits / 32.0);
  const double bytes =
      used * std::min(faster.value, static_cast<double>(rates.size()) * slower.value);
  Provenance from = weakest({slower, faster});
  if (used < 1 || !is_plain) from = by_analogy(from);
  if (slower.value != faster.value) from.standing = Standing::inferred;
  return Limit::per_sm_clock(device, bytes, fmt::format("{:.4g} B/clk", bytes), Basis::theoretical,
                             from);
}

Limit l1_limit(const Device& device) {
  const auto& rate = device.architecture.l1_bytes_per_clock;
  if (!rate) return not_in_table(device, "L1 rate");
  return Limit::per_sm_clock(device, rate->value, fmt::format("{} B/clk", rate->value),
                             Basis::theoretical, *rate);
}

Limit l2_limit(const Device& device) {
  const auto& rate = device.architecture.l2_bytes_per_clock;
  if (!rate) return not_in_table(device, "L2 rate");
  if (device.is_slice()) return Limit::unknown(kSlice);
  return Limit::per_clock(device, rate->value, fmt::format("{} B/clk", rate->value),
                          Basis::theoretical, *rate);
}

Limit l2_limit_or_reference(const Device& device) {
  const auto& rate = device.architecture.l2_reference_bytes_per_clock;
  if (!rate || device.architecture.l2_bytes_per_clock || device.is_slice()) return l2_limit(device);
  return Limit::per_clock(device, rate->value, fmt::format("{} B/clk", rate->value),
                          Basis::reference, *rate);
}

Limit arithmetic_limit(const Device& device, Arithmetic type) {
  const auto& rate = device.architecture.ops_per_clock(type);
  if (!rate) return not_in_table(device, "rate of this type");
  if (rate->value == 0) return Limit::unknown(device.reported.arch + " has no units for this type");
  return Limit::per_sm_clock(device, rate->value, fmt::format("{} op/clk", rate->value),
                             Basis::theoretical, *rate);
}

std::string arithmetic_unit(Arithmetic type) {
  return type == Arithmetic::int32 ? "op/s" : "FLOP/s";
}

std::optional<double> memory_data_rate(const Device& device) {
  const auto& multiplier = device.architecture.memory_multiplier;
  if (!multiplier || device.reported.memory_clock_hz == 0) return std::nullopt;
  return multiplier->value * static_cast<double>(device.reported.memory_clock_hz);
}

Limit dram_limit(const Device& device) {
  const auto& multiplier = device.architecture.memory_multiplier;
  const auto data_rate = memory_data_rate(device);
  const auto bus_bits = static_cast<double>(device.reported.memory_bus_bits);
  if (device.is_slice()) return Limit::unknown(kSlice);
  if (device.condition.integrated) return Limit::unknown("this GPU shares the host's memory");
  if (!multiplier) return not_in_table(device, "memory multiplier");
  if (!data_rate || bus_bits == 0) {
    return Limit::unknown("the runtime reports zero for the memory clock or the bus width");
  }
  return Limit::fixed(
      *data_rate * bus_bits / 8,
      fmt::format("{:.0f} MHz x {} transfers x {} bits / 8", *data_rate / multiplier->value / 1e6,
                  multiplier->value, bus_bits),
      Basis::theoretical, *multiplier);
}

Limit link_limit(const Device& device, PcieLink link) {
  struct Generation {
    double gigatransfers;
    int payload;
    int coded;
  };
  constexpr std::array<Generation, 6> kGenerations{
      {{2.5, 8, 10}, {5, 8, 10}, {8, 128, 130}, {16, 128, 130}, {32, 128, 130}, {64, 242, 256}}};
  if (device.condition.coherent_host_link || device.condition.integrated)
    return Limit::unknown("the GPU reaches the host by another link than PCIe");
  if (link.lanes < 1 || link.generation < 1 || link.generation > std::ssize(kGenerations)) {
    return Limit::unknown("the PCIe link is not known");
  }
  const auto [gigatransfers, payload, coded] = kGenerations.at(link.generation.value() - 1);
  return Limit::fixed(gigatransfers * 1e9 * link.lanes.value() * payload / coded / 8,
                      fmt::format("{} GT/s x {} lanes x {}/{} / 8", gigatransfers,
                                  link.lanes.value(), payload, coded),
                      Basis::theoretical,
                      {Standing::documented, "PCI Express signalling rates and line codes"});
}

MemoryLevel memory_level(const Device& device, std::int64_t working_set_bytes) {
  const std::int64_t cache_bytes = device.last_level_cache_bytes();
  const std::string last_level = cache_bytes > device.l2_bytes() ? "L3" : "L2";
  if (working_set_bytes <= device.l2_bytes()) return {"L2", l2_limit(device)};
  if (working_set_bytes <= cache_bytes) return {last_level, not_in_table(device, "L3 rate")};
  if (working_set_bytes < kCacheClearance * cache_bytes) {
    return {last_level + "+DRAM", Limit::unknown(kTwoLevels)};
  }
  return {"DRAM", dram_limit(device)};
}

MemoryLevel level_through_l1(const Device& device, std::int64_t bytes_per_sm, std::int64_t sms) {
  constexpr std::int64_t kLargerThanAnyL1 = 1 << 20;
  const auto& l1_bytes = device.architecture.l1_bytes;
  if (l1_bytes && bytes_per_sm <= l1_bytes->value) return {"L1", l1_limit(device)};
  MemoryLevel beyond = memory_level(device, bytes_per_sm * sms);
  if (bytes_per_sm >= (l1_bytes ? 2 * l1_bytes->value : kLargerThanAnyL1)) return beyond;
  return {"L1+" + beyond.name, Limit::unknown(kTwoLevels)};
}

std::vector<NamedLimit> all_limits(const Device& device) {
  std::vector<NamedLimit> limits;
  for (const Direction direction : kDirections) {
    for (const int bits : kAccessWidths) {
      limits.push_back({fmt::format("shared-{}-{}", name_of(direction), bits), "B/s",
                        shared_limit(device, {direction}, bits)});
    }
  }
  limits.push_back({"l1", "B/s", l1_limit(device)});
  limits.push_back({"l2", "B/s", l2_limit(device)});
  limits.push_back({"dram", "B/s", dram_limit(device)});
  limits.push_back({"host-link", "B/s", link_limit(device, device.condition.link)});
  for (const Arithmetic type : all_values<Arithmetic>()) {
    limits.push_back({name_of(type), arithmetic_unit(type), arithmetic_limit(device, type)});
  }
  return limits;
}

}  // namespace gpubench
