#include "reports/formats/csv.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "common/base/json_input.hpp"
#include "common/base/text.hpp"
#include "reports/formats/keys.hpp"

namespace gpubench {
namespace {

std::string escape_csv(const std::string& raw) {
  std::string text = printable(valid_utf8(raw));
  // A spreadsheet would run a cell that starts with one of these as a formula.
  if (text.find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string cell(const Value& value) {
  return as_number(value) ? to_text(value) : escape_csv(to_text(value));
}

/// An absent record still gives its columns, empty, so that every file has the same ones.
template <class T>
void flatten(const std::string& column, const T& value, bool present, Fields& row) {
  const std::string prefix = column.empty() ? "" : column + ".";
  if constexpr (Record<T>) {
    for_each_key(value, [&](const char* key, const auto& member) {
      flatten(prefix + key, member, present, row);
    });
  } else if constexpr (Is<T, Fields>) {
    for (const auto& [key, member] : value) row.set(prefix + key, member);
  } else if constexpr (Optional<T>) {
    flatten(column, value.value_or(typename T::value_type{}), present && value.has_value(), row);
  } else if constexpr (Vector<T>) {
    // A list of records, such as a call's kernels, is only in JSON.
    if constexpr (!Record<typename T::value_type>) row.set(column, join(value, "; "));
  } else if constexpr (NamedEnum<T>) {
    row.set(column, present ? name_of(value) : "");
  } else {
    row.set(column, present ? Value(value) : Value());
  }
}

Fields row_of(const Result& result, const std::string& device_name) {
  Fields row;
  flatten("", result, true, row);
  row.set("device_name", device_name);
  return row;
}

/// Inserts each new column after the row's previous field, which keeps `params.*` together.
void add_columns(const Fields& row, std::vector<std::string>& columns) {
  auto next = columns.begin();
  for (const auto& field : row) {
    const auto found = std::ranges::find(columns, field.first);
    next = 1 + (found == columns.end() ? columns.insert(next, field.first) : found);
  }
}

/// The columns of `always` are there even without rows.
template <class T, class FieldsOf>
std::string write_rows(const std::vector<T>& rows, const Fields& always, FieldsOf fields_of) {
  std::vector<std::string> columns;
  add_columns(always, columns);
  for (const T& row : rows) add_columns(fields_of(row), columns);

  std::vector<std::string> cells(columns.size());
  std::ranges::transform(columns, cells.begin(), escape_csv);
  std::string text = join(cells, ",") + '\n';
  for (const T& row : rows) {
    const Fields& fields = fields_of(row);
    std::ranges::transform(columns, cells.begin(), [&](auto& name) { return cell(fields[name]); });
    text += join(cells, ",") + '\n';
  }
  return text;
}

}  // namespace

std::string to_csv(const Report& report) {
  std::map<std::int64_t, std::string> device_names;
  for (const DeviceRecord& device : report.devices) device_names[device.index] = device.name;
  const auto fields_of = [&](const Result& result) {
    return row_of(result, device_names[result.device]);
  };
  return with_host_column(write_rows(report.results, row_of({}, ""), fields_of), report.run);
}

std::string to_csv(const std::vector<Fields>& rows) {
  return write_rows(rows, {}, std::identity());
}

std::string with_host_column(std::string_view csv, const RunInfo& run) {
  const std::string host = escape_csv(run.host.value_or(""));
  std::string text;
  // No cell holds a line break, so each line is a row.
  for (const std::string_view line : split(csv.substr(0, csv.size() - 1), '\n'))
    text += std::string(line) + ',' + (text.empty() ? "host" : host) + '\n';
  return text;
}

}  // namespace gpubench
