#include "tools/python/core/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/measure/plan.hpp"
#include "reports/formats/json.hpp"
#include "reports/pages/report_page.hpp"
#include "reports/reference/recordings.hpp"
#include "tools/cli/environment.hpp"
#include "tools/cli/output/outputs.hpp"

namespace gpubench::python {
namespace {

/// Plots traced calls against the parameters that vary, since they have no axes that say how.
Description describe_calls(std::span<const Result> rows) {
  const std::string& name = rows.front().benchmark;
  Description description{.units = {{"s", "us", Notation::micro}},
                          .headlines = {{name}},
                          .plot = Plot{.title = name, .guide = Plot::Guide::peak},
                          .name = name};
  std::vector<Axis> varying;
  for (const Result& row : rows) {
    add_unit(description, row.unit);
    for (const auto& [key, value] : row.params) {
      if (std::ranges::count(varying, key, &Axis::name) > 0) continue;
      const auto all = [&, &param = key](auto holds) {
        return std::ranges::all_of(rows, holds,
                                   [&](const Result& other) { return other.params[param]; });
      };
      if (all([&first = value](const Value& other) { return other == first; })) continue;
      const bool is_count = all([](const Value& other) { return as_number(other) >= 1; });
      varying.push_back({.name = key, .kind = is_count ? Axis::Kind::count : Axis::Kind::choice});
    }
  }
  if (varying.empty()) description.plot.reset();
  if (description.plot) choose_plot_axes(varying, *description.plot);
  return description;
}

/// The rows in their order, except that those of one name come together.
std::vector<Result> results_by_name(const std::vector<Row>& rows) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<Result>> by_name;
  std::set<std::string> of_calls;
  for (const Row& row : rows) {
    if (row.run.argv == std::vector<std::string>{kCommand}) of_calls.insert(row.result.benchmark);
    if (!by_name.contains(row.result.benchmark)) names.push_back(row.result.benchmark);
    by_name[row.result.benchmark].push_back(row.result);
  }
  std::vector<Result> results;
  for (const std::string& name : names) {
    std::vector<Result>& group = by_name[name];
    const auto description = of_calls.contains(name)
                                 ? std::make_shared<Description>(describe_calls(group))
                                 : group.front().description;
    for (Result& result : group) results.emplace_back(std::move(result)).description = description;
  }
  return results;
}

Report report_of(const std::vector<Row>& rows) {
  if (rows.empty()) throw InputError("there are no rows to save");
  Report report{.run = rows.front().run, .results = results_by_name(rows)};
  report.run.seconds = 0;
  std::set<std::pair<std::int64_t, std::string>> ids;
  for (const auto& [result, device, run] : rows) {
    if (!ids.emplace(result.device, result.id).second) {
      throw InputError(
          fmt::format("two rows are {}: give them different names or params", result.id));
    }
    const auto known = std::ranges::find(report.devices, device.index, &DeviceRecord::index);
    if (known == report.devices.end()) {
      report.devices.push_back(device);
    } else if (known->name != device.name) {
      throw InputError(fmt::format("device {} is {} in one row and {} in another: save them apart",
                                   device.index, known->name, device.name));
    }
    report.run.seconds += run.seconds;
  }
  return report;
}

std::vector<Row> rows_of(Report report) {
  // Saving the rows again sums their times.
  report.run.seconds /= static_cast<double>(std::max<std::size_t>(report.results.size(), 1));
  std::vector<Row> rows;
  rows.reserve(report.results.size());
  for (const Result& result : report.results) {
    rows.push_back({result, *std::ranges::find(report.devices, result.device, &DeviceRecord::index),
                    report.run});
  }
  return rows;
}

Format format_of(const std::string& path) {
  const std::map<std::string, Format> formats{{".json", Format::json},
                                              {".csv", Format::csv},
                                              {".md", Format::markdown},
                                              {".xml", Format::junit}};
  const auto found = formats.find(lowercase(std::filesystem::path(path).extension().string()));
  if (found == formats.end())
    throw InputError(path + ": the name must end in .json, .csv, .md or .xml");
  return found->second;
}

}  // namespace

std::string table_of(const std::vector<Row>& rows) {
  return to_terminal(result_tables(results_by_name(rows)), false);
}

void save_rows(const std::vector<Row>& rows, const std::string& path) {
  const Report report = report_of(rows);
  std::ostringstream table;
  std::ostringstream complaints;
  const Console console{table, complaints};
  const Request request{.command = Request::Command::benchmarks,
                        .outputs = {{format_of(path), expand_path(path)}}};
  static_cast<void>(Outputs(request, console).write(report_document(report, report_page(report))));
  if (!complaints.view().empty()) throw InputError(std::string(trim(complaints.view())));
}

std::vector<Row> load_rows(const std::string& path) { return rows_of(load_report(path)); }

std::string row_to_json(const Row& row) { return to_json(report_of({row})); }

Row row_from_json(const std::string& text) {
  return rows_of(read_report(JsonNode::parse(text, "a pickled row"))).at(0);
}

}  // namespace gpubench::python
