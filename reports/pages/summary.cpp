#include "reports/pages/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/text.hpp"
#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

/// Scores a row as a candidate for `headline`. Higher is better, and empty means no match.
std::optional<double> merit(const Headline& headline, const Result& row) {
  const auto has = [&](const Fields::Entry& metric) {
    return row.metrics[metric.first] == metric.second;
  };
  if (row.status != Status::passed || !row.value || !row.id_starts_with(headline.rows) ||
      !std::ranges::all_of(headline.metrics, has))
    return std::nullopt;
  const auto plateau = as_number(row.metrics["plateau_value"]);
  if (plateau) return -std::abs(*row.value - *plateau);
  return is_time(row.unit) ? -*row.value : *row.value;
}

/// Each headline's label and row. Rates come before times.
std::vector<std::pair<std::string, const Result*>> headline_rows(std::span<const Result> rows) {
  std::vector<std::pair<std::string, const Result*>> lines;
  std::set<std::string> seen;
  for (const Result& first : rows) {
    if (!seen.insert(first.benchmark).second) continue;
    for (const Headline& headline : first.description->headlines) {
      const auto merit_of = [&](const Result& row) {
        return row.benchmark == first.benchmark ? merit(headline, row) : std::nullopt;
      };
      const Result& best = *std::ranges::max_element(rows, {}, merit_of);
      if (merit_of(best) && !headline.only_plotted) lines.emplace_back(headline.label, &best);
    }
  }
  std::ranges::stable_partition(lines,
                                [](const auto& line) { return !is_time(line.second->unit); });
  return lines;
}

}  // namespace

Section summary_section(std::span<const Result> rows) {
  Section section{.title = "Summary",
                  .columns = {{""}, {"measured", true}, {"peak", true}, {""}, {"share", true}}};
  for (const auto& [label, best] : headline_rows(rows)) {
    const Result& row = *best;
    const Quantity unit = unit_of(row);
    const auto share = row.fraction_of_peak;
    section.add_row({{label},
                     {show(or_null(row.value), unit)},
                     {show_peak(row)},
                     {unit.label},
                     {.text = share ? format_percent(*share) : "-", .bar = share}});
  }
  std::vector<std::string> counts;
  for (const Status status : all_values<Status>()) {
    if (const auto count = std::ranges::count(rows, status, &Result::status))
      counts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  section.notes = {"rows: " + join(counts)};
  return section;
}

}  // namespace gpubench
