#include "common/base/quantities.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

double parse_with_unit(std::string_view text, const std::map<std::string, double>& units,
                       std::string_view expected) {
  text = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const auto unit = units.find(lowercase(trim({end, text.end()})));
  if (error != std::errc() || !std::isfinite(number) || number < 0 || unit == units.end()) {
    throw InputError(fmt::format("'{}' is not {}", text, expected));
  }
  return number * unit->second;
}

}  // namespace

std::int64_t parse_integer(std::string_view text) {
  text = trim(text);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::result_out_of_range)
    throw InputError(fmt::format("{} is too large", text));
  if (error != std::errc() || end != text.end() || number < 0) {
    throw InputError(fmt::format("'{}' is not a whole number from 0 up", text));
  }
  return number;
}

std::int64_t parse_count(std::string_view text) {
  static const std::map<std::string, double> kUnits{{"k", 1e3}, {"m", 1e6}, {"g", 1e9}};
  if (text.find_first_of("kKmMgG") == std::string_view::npos) return parse_integer(text);
  const double count = parse_with_unit(text, kUnits, "a count such as 800 or 80M");
  if (count > 0x1p53) throw InputError(fmt::format("{} is too large", text));
  return std::llround(count);
}

std::int64_t parse_bytes(std::string_view text) {
  static const std::map<std::string, double> kUnits{
      {"", 1},       {"b", 1},        {"kb", 1e3},   {"mb", 1e6},     {"gb", 1e9},
      {"tb", 1e12},  {"kib", 0x1p10}, {"k", 0x1p10}, {"mib", 0x1p20}, {"m", 0x1p20},
      {"g", 0x1p30}, {"gib", 0x1p30}, {"t", 0x1p40}, {"tib", 0x1p40}};
  const double bytes = parse_with_unit(text, kUnits, "a size such as 256MiB or 4GB");
  if (bytes > 0x1p53) throw InputError(fmt::format("{} is too large", text));
  return std::llround(bytes);
}

double parse_real(std::string_view text) {
  double number = -1;
  const char* const end = std::from_chars(text.begin(), text.end(), number).ptr;
  if (end == text.end() && number >= 0 && std::isfinite(number)) return number;
  throw InputError(fmt::format("'{}' is not a number from 0 up", text));
}

double parse_percent(std::string_view text) {
  // 0.03 could mean 3% or 0.03%.
  const double percent = parse_with_unit(text, {{"", 1}, {"%", 1}}, "a percentage such as 3%");
  if (percent > 0 && percent < 1 && !trim(text).ends_with('%'))
    throw InputError(
        fmt::format("write {}% or {:.6g}%, whichever is meant", percent, 100 * percent));
  if (percent >= 100) throw InputError("must be under 100%");
  return percent / 100;
}

double parse_seconds(std::string_view text) {
  static const std::map<std::string, double> kUnits{{"", 1}, {"s", 1}, {"ms", 1e-3}};
  return parse_with_unit(text, kUnits, "a time such as 2s or 500ms");
}

}  // namespace gpubench
