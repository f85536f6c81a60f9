#include "common/base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace gpubench {
namespace {

/// The edit distance from `typed` to the closest substring of `name`, so "4090" matches "rtx-4090".
std::size_t distance_to_part(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1, 0);
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == name[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return std::ranges::min(row);
}

}  // namespace

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const auto first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool ends_c1_control = byte >= 0x80 && byte < 0xa0 && safe.ends_with('\xc2');
    if (ends_c1_control) safe.pop_back();
    safe += ends_c1_control || std::iscntrl(byte) != 0 ? '?' : c;
  }
  return safe;
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         std::vector<std::string> known) {
  constexpr std::size_t kListedWhole = 8;
  constexpr std::size_t kNearest = 3;
  constexpr std::size_t kLongestName = 64;
  name = name.substr(0, kLongestName);
  if (known.size() <= kListedWhole) {
    return fmt::format("unknown {} '{}'; choose from {}", kind, name, join(known));
  }
  std::ranges::stable_sort(known, {}, [typed = lowercase(name)](const std::string& candidate) {
    return distance_to_part(typed, candidate);
  });
  known.resize(kNearest);
  return fmt::format("unknown {} '{}'; the nearest are {}", kind, name, join(known));
}

std::string format_bytes(std::int64_t bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto scaled = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; scaled >= 1024; ++unit) scaled /= 1024;
  return fmt::format("{:.4g} {}", scaled, kUnits.at(unit));
}

}  // namespace gpubench
