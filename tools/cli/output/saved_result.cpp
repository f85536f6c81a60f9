#include "tools/cli/output/saved_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "common/base/errors.hpp"
#include "reports/formats/json.hpp"

namespace gpubench {
namespace {

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Strips the byte order mark, and removes zero bytes so that UTF-16 reads as ASCII.
std::string plain_text(std::string bytes) {
  std::erase(bytes, '\0');
  return bytes.erase(0, bytes.find_first_not_of("\xef\xbb\xbf\xfe\xff \t\r\n"));
}

bool is_measured_json(const std::string& text) {
  // A file with sorted keys may be cut off before the version.
  const bool has_a_key =
      has(text, R"("schema_version")") || has(text, R"("devices")") || has(text, R"("headlines")");
  if (!text.starts_with('{') || !has_a_key) return false;
  try {
    const Report report = read_report(JsonNode::parse(text, ""));
    // `smoke` writes a result without rows when a node has no GPU, and that counts as measured.
    return !report.run.planned_for &&
           (report.results.empty() || std::ranges::any_of(report.results, [](const Result& row) {
              return row.status != Status::planned;
            }));
  } catch (const InputError&) {
    // Protect a damaged or newer file too, unless it is a verdict of `compare` or `fleet`.
    return !has(text, R"("exit_code")");
  }
}

bool is_measured_csv(std::string text) {
  if (!has(text.substr(0, text.find('\n')), "fraction_of_peak")) return false;
  // A spreadsheet may have saved it with quotes, semicolons or tabs.
  std::ranges::replace_if(text, [](char c) { return c == '"' || c == ';' || c == '\t'; }, ',');
  return std::ranges::any_of(
      std::array{Status::passed, Status::unchecked, Status::suspect, Status::failed, Status::error},
      [&](Status status) { return has(text, "," + name_of(status) + ","); });
}

/// Only measured rows have a check. A plan's heading says "from the table" and names no device.
bool is_measured_markdown(const std::string& text) {
  return text.starts_with("## ") && has(text, ", device ") && has(text, "| check |");
}

/// A measured row's <system-out> starts with a digit, and a verdict's starts with a word.
bool is_measured_junit(const std::string& text) {
  return text.starts_with("<?xml") && has(text, R"(<testsuites name="gpubench")") &&
         std::ranges::any_of(std::string_view("0123456789"), [&](char digit) {
           return has(text, fmt::format("<system-out>{}", digit));
         });
}

}  // namespace

std::optional<Format> format_of_measurement(const std::string& path) {
  const std::string text = plain_text(read_start(path, kMaxJsonBytes));
  if (is_measured_json(text)) return Format::json;
  if (is_measured_markdown(text)) return Format::markdown;
  if (is_measured_junit(text)) return Format::junit;
  if (is_measured_csv(text)) return Format::csv;
  return std::nullopt;
}

}  // namespace gpubench
