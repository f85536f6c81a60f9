#include "reports/pages/glossary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

/// With commas between thousands.
std::string whole(double number) {
  std::string digits = fmt::format("{:.0f}", number);
  for (auto end = std::ssize(digits) - 3; end > 0; end -= 3) digits.insert(end, ",");
  return digits;
}

/// At least three significant digits.
std::string figure(double number) {
  return number < 99.95 || number > 1e15 ? fmt::format("{:#.3g}", number) : whole(number);
}

std::string giga(double number) { return figure(number / 1e9); }
std::string tera(double number) { return figure(number / 1e12); }
std::string nano(double number) { return figure(number * 1e9); }
std::string pico(double number) { return figure(number * 1e12); }
std::string milli(double number) { return figure(number * 1e3); }
std::string micro(double number) { return figure(number * 1e6); }
std::string times(double number) { return figure(number) + "x"; }
std::string scientific(double number) { return fmt::format("{:.1e}", number); }
std::string small_percent(double fraction) { return fmt::format("{:.2g}%", 100 * fraction); }
std::string shortest(double number) { return fmt::format("{:.4g}", number); }
std::string one_decimal(double number) { return fmt::format("{:.1f}", number); }
std::string two_decimals(double number) { return fmt::format("{:.2f}", number); }
std::string three_decimals(double number) { return fmt::format("{:.3f}", number); }
std::string whole_percent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }
std::string megahertz(double hz) { return fmt::format("{:.0f} MHz", hz / 1e6); }
std::string megatransfers(double rate) { return fmt::format("{:.0f} MT/s", rate / 1e6); }
std::string watts(double power) { return fmt::format("{:.0f} W", power); }
std::string bits(double count) { return fmt::format("{} bits", count); }
std::string bytes(double count) { return format_bytes(std::llround(count)); }

std::string with_prefix(double number) {
  for (const char* prefix : {"", " k", " M", " G"}) {
    if (number < 999.95) return fmt::format("{:.4g}{}", number < 0.001 ? 0 : number, prefix);
    number /= 1000;
  }
  return shortest(number) + " T";
}

/// As it can be typed, with runs as ranges: "0..30,63".
std::string with_ranges(const Integers& numbers) {
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < numbers.size();) {
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    if (last < first + 2) last = first;
    parts.push_back(last == first ? std::to_string(numbers[first])
                                  : fmt::format("{}..{}", numbers[first], numbers[last]));
    first = last + 1;
  }
  return join(parts, ",");
}

constexpr auto kParams = std::to_array<Term>({{"size", "size", bytes},
                                              {"queries", "queries", whole},
                                              {"rows", "rows", whole},
                                              {"count", "count", whole},
                                              {"memory-limit", "memory-limit", bytes}});

constexpr auto kUnits = std::to_array<Term>({
    {"B/s", "GB/s", giga},
    {"atomic/s", "Gatomic/s", giga},
    {"query/s", "Gquery/s", giga},
    {"s", "ns", nano},
    {"FLOP/s", "TFLOP/s", tera},
    {"op/s", "Top/s", tera},
});

/// Their rows start far below a TFLOP/s.
constexpr auto kInGigaflops =
    std::to_array<std::string_view>({"spmv", "tasks", "batched-gemm", "factor"});

constexpr auto kMetrics = std::to_array<Term>({
    {"level", "level"},
    {"bound", "bound"},
    {"link", "link"},
    {"instruction", "instruction"},
    {"burst", "burst", tera},
    {"numa_node", "node"},
    {"counters", "counters"},
    {"sectors_per_request", "sectors"},
    {"fetched_over_used", "fetched/used", figure},
    {"tasks", "tasks", whole},
    {"setup_seconds", "set-up ms", milli},
    {"seconds_per_task", "us/task", micro},
    {"diagonal_seconds", "diagonal ms", milli},
    {"update_seconds", "updates ms", milli},
    {"scaled_residual", "residual", two_decimals},
    {"batch_seconds", "ms", milli},
    {"large_share", "large", small_percent},
    {"error", "error", scientific},
    {"max_error", "max error", scientific},
    {"error_over_vendor", "error/vendor", times},
    {"over_one_stream", "/stream", times},
    {"over_vendor", "/vendor", times},
    {"bytes_per_second", "GB/s", giga},
    {"min_bytes_per_second", "min", giga},
    {"max_bytes_per_second", "max", giga},
    {"ops_per_clock_per_sm", "op/clk/SM", figure},
    {"cycles", "cycles", one_decimal},
    {"threads_per_block", "block"},
    {"bytes_per_thread", "B/thread"},
    {"bytes_per_clock_per_sm", "B/clk/SM", one_decimal},
    {"cycles_per_request", "cycles", two_decimals},
    {"predicted_cycles", "predicted", shortest},
    {"conflict_degree", "ways"},
    {"bandwidth_left", "left", whole_percent, true},
    {"bytes_in_flight_per_sm", "in flight", bytes},
    {"requests_per_warp", "loads", one_decimal},
    {"copy_share", "copy", whole_percent},
    {"conflict_share", "conflicts", whole_percent},
    {"watts", "W", figure},
    {"joules_per_byte", "pJ/B", pico},
    {"joules_per_flop", "pJ/FLOP", pico},
    {"joules_per_op", "pJ/op", pico},
});

constexpr auto kCounters = std::to_array<Term>({
    {"claimed", "claimed", with_prefix},
    {"counted", "counted", with_prefix},
    {"counted_over_claimed", "ratio", three_decimals},
    {"wavefronts_per_request", "wavefronts", two_decimals},
    {"l2_bytes", "L2 B", with_prefix},
    {"dram_bytes", "DRAM B", with_prefix},
});

constexpr auto kProperties = std::to_array<Term>({
    {"architecture", "Architecture"},
    {"sms", "SMs or compute units"},
    {"multiprocessors", "Multiprocessors, as the runtime counts them"},
    {"clock_hz", "Core clock, rated", megahertz},
    {"warp_size", "Warp size"},
    {"max_threads_per_multiprocessor", "Threads per multiprocessor"},
    {"shared_bytes_per_multiprocessor", "Shared memory per multiprocessor", bytes},
    {"shared_bytes_per_block", "Shared memory per block", bytes},
    {"l2_bytes", "L2 cache, as the runtime reports it", bytes},
    {"last_level_cache_bytes", "Last-level cache", bytes},
    {"memory_bytes", "Memory", bytes},
    {"free_bytes", "Memory free", bytes},
    {"memory_clock_hz", "Memory clock, as the driver reports it", megahertz},
    {"memory_data_rate", "Memory data rate", megatransfers},
    {"memory_bus_bits", "Memory bus", bits},
    {"ecc", "ECC"},
    {"partitioned", "MIG slice or partition"},
    {"pcie_generation", "PCIe generation, negotiated"},
    {"pcie_max_generation", "PCIe generation, maximum"},
    {"pcie_lanes", "PCIe lanes, negotiated"},
    {"pcie_max_lanes", "PCIe lanes, maximum"},
    {"pcie_slot_lanes", "PCIe lanes, of card and slot"},
    {"power_limit_watts", "Power limit", watts},
    {"default_power_limit_watts", "Power limit, default", watts},
    {"pci_address", "PCI address"},
    {"driver", "Driver"},
});

Term find_term(std::span<const Term> terms, std::string_view key) {
  const auto found = std::ranges::find(terms, key, &Term::key);
  return found == terms.end() ? Term{key, key} : *found;
}

}  // namespace

std::string Term::show(const Value& value) const {
  if (std::holds_alternative<Null>(value)) return "-";
  if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  if (const auto* numbers = std::get_if<Integers>(&value)) return with_ranges(*numbers);
  const auto number = as_number(value);
  return number && format != nullptr ? format(*number) : to_text(value);
}

std::span<const Term> metric_terms() { return kMetrics; }
std::span<const Term> property_terms() { return kProperties; }
std::span<const Term> counter_terms() { return kCounters; }
Term property_term(std::string_view key) { return find_term(kProperties, key); }

Term param_term(std::string_view benchmark, std::string_view key) {
  if (benchmark == "staging" && key == "tile") return {key, key, bytes};
  return find_term(kParams, key);
}

Term unit_term(std::string_view benchmark, std::string_view unit) {
  if (unit == "FLOP/s" && std::ranges::count(kInGigaflops, benchmark) > 0)
    return {unit, "GFLOP/s", giga};
  return find_term(kUnits, unit);
}

std::string short_name(const Result& row) {
  std::string name = row.benchmark;
  for (const auto& [key, value] : row.params)
    name += " " + (value == Value(true) ? key : param_term(row.benchmark, key).show(value));
  return name;
}

bool is_common_to(std::span<const Result> rows, const Fields::Entry& param) {
  return std::ranges::all_of(
      rows, [&](const Result& row) { return row.params[param.first] == param.second; });
}

std::string distinct_name(const Result& row, std::span<const Result> rows) {
  std::vector<std::string> values;
  for (const auto& param : row.params) {
    if (!is_common_to(rows, param))
      values.push_back(param_term(row.benchmark, param.first).show(param.second));
  }
  return values.empty() ? row.benchmark : join(values, " ");
}

std::string show_peak(const Result& row) {
  return (row.peak.standing == Standing::inferred ? "~" : "") +
         unit_term(row.benchmark, row.unit).show(or_null(row.peak.value));
}

std::string format_percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

}  // namespace gpubench
