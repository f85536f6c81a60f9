#include "reports/pages/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

using enum Notation;

std::string with_commas(double number) {
  std::string digits = fmt::format("{:.0f}", number);
  for (auto end = std::ssize(digits) - 3; end > 0; end -= 3) digits.insert(end, ",");
  return digits;
}

std::string with_three_digits(double number) {
  return number < 99.95 || number > 1e15 ? fmt::format("{:#.3g}", number) : with_commas(number);
}

std::string with_prefix(double number) {
  for (const char* prefix : {"", " k", " M", " G"}) {
    if (number < 999.95) return fmt::format("{:.4g}{}", number < 0.001 ? 0 : number, prefix);
    number /= 1000;
  }
  return fmt::format("{:.4g} T", number);
}

/// Formats a list in command-line syntax, with consecutive numbers as ranges: "0..30,63".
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

std::string format_number(double number, Notation notation) {
  switch (notation) {
    case count: return number < 1e4 ? to_text(number) : with_commas(number);
    case bytes: return format_bytes(std::llround(number));
    case three_digits: return with_three_digits(number);
    case pico: return with_three_digits(number * 1e12);
    case nano: return with_three_digits(number * 1e9);
    case micro: return with_three_digits(number * 1e6);
    case milli: return with_three_digits(number * 1e3);
    case giga: return with_three_digits(number / 1e9);
    case tera: return with_three_digits(number / 1e12);
    case prefixed: return with_prefix(number);
    case scientific: return fmt::format("{:.1e}", number);
    case one_decimal: return fmt::format("{:.1f}", number);
    case two_decimals: return fmt::format("{:.2f}", number);
    case three_decimals: return fmt::format("{:.3f}", number);
    case percent: return fmt::format("{:.0f}%", 100 * number);
    case small_percent: return fmt::format("{:.2g}%", 100 * number);
    case ratio: return with_three_digits(number) + "x";
    case megahertz: return fmt::format("{:.0f} MHz", number / 1e6);
    case megatransfers: return fmt::format("{:.0f} MT/s", number / 1e6);
    case watts: return fmt::format("{:.0f} W", number);
    case bits: return fmt::format("{} bits", number);
    default: return to_text(number);
  }
}

/// Replaces each `{name}` with the row's metric or parameter. Empty if the row lacks one of them.
std::optional<std::string> filled_in(std::string_view text, const Result& row) {
  std::string filled;
  while (true) {
    const std::size_t open = text.find('{');
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) return filled += text;
    const std::string_view name = text.substr(open + 1, close - open - 1);
    filled += text.substr(0, open);
    if (row.metrics[name] != Value()) {
      filled += show(row.metrics[name], find_quantity(row.description->metrics, name));
    } else if (row.params.has(name)) {
      filled += show(row.params[name], param_quantity(row, name));
    } else {
      return std::nullopt;
    }
    text.remove_prefix(close + 1);
  }
}

}  // namespace

std::string show(const Value& value, const Quantity& as) {
  if (std::holds_alternative<Null>(value)) return "-";
  if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  if (const auto* numbers = std::get_if<Integers>(&value)) return with_ranges(*numbers);
  const auto number = as_number(value);
  return number && as.notation != plain ? format_number(*number, as.notation) : to_text(value);
}

Quantity find_quantity(std::span<const Quantity> known, std::string_view name) {
  const auto found = std::ranges::find(known, name, &Quantity::name);
  return found == known.end() ? Quantity{std::string(name), std::string(name)} : *found;
}

std::vector<Quantity> metric_columns(const Result& row) {
  std::vector<Quantity> columns = row.description->metrics;
  std::erase_if(columns, [](const Quantity& metric) { return metric.label.empty(); });
  if (std::ranges::count(columns, "bound", &Quantity::name) == 0)
    columns.push_back({"bound", "bound"});
  columns.insert(columns.end(), {{"host_seconds", "host us", micro},
                                 {"call_seconds", "us", micro},
                                 {"burst", "burst", unit_of(row).notation},
                                 {"watts", "W", three_digits},
                                 {"joules_per_byte", "pJ/B", pico},
                                 {"joules_per_flop", "pJ/FLOP", pico},
                                 {"joules_per_op", "pJ/op", pico}});
  return columns;
}

std::span<const Quantity> counter_quantities() {
  static const std::vector<Quantity> kCounters{
      {"claimed", "claimed", prefixed},
      {"counted", "counted", prefixed},
      {"counted_over_claimed", "ratio", three_decimals},
      {"wavefronts_per_request", "wavefronts", two_decimals},
      {"l2_bytes", "L2 B", prefixed},
      {"dram_bytes", "DRAM B", prefixed},
  };
  return kCounters;
}

std::span<const Quantity> property_quantities() {
  static const std::vector<Quantity> kProperties{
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
  };
  return kProperties;
}

Quantity property_quantity(std::string_view name) {
  return find_quantity(property_quantities(), name);
}

Quantity param_quantity(const Result& row, std::string_view name) {
  return find_quantity(row.description->params, name);
}

Quantity unit_of(const Result& row) {
  const auto found = std::ranges::find(row.description->units, row.unit, &Quantity::name);
  return found == row.description->units.end() ? usual_unit(row.unit) : *found;
}

std::vector<std::string> notes_for(const Result& row, Note::Kind kind) {
  std::vector<std::string> texts;
  for (const Note& note : row.description->notes) {
    if (note.kind != kind || row.params.has(note.unless)) continue;
    if (const auto text = filled_in(note.text, row)) texts.push_back(*text);
  }
  return texts;
}

std::string short_name(const Result& row) {
  std::string name = row.benchmark;
  for (const auto& [key, value] : row.params)
    name += " " + (value == Value(true) ? key : show(value, param_quantity(row, key)));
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
      values.push_back(show(param.second, param_quantity(row, param.first)));
  }
  return values.empty() ? row.benchmark : join(values, " ");
}

std::string show_peak(const Result& row) {
  return (row.peak.standing == Standing::inferred ? "~" : "") +
         show(or_null(row.peak.value), unit_of(row));
}

std::string format_percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

}  // namespace gpubench
