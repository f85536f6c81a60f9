#include "reports/pages/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

bool has_trusted_time(const Result& row) {
  return row.seconds() > 0 && (row.status == Status::passed || row.status == Status::unchecked);
}

/// About twice the standard error of the median, as a fraction of it.
double uncertainty(const Result& row) {
  return row.stats ? 2 * row.spread() / std::sqrt(std::max<std::int64_t>(row.stats->count, 1)) : 0;
}

/// The fraction by which two measurements of one kernel may differ.
double noise_between(const Result& a, const Result& b) {
  // The clock moves in steps of nearly 1%.
  constexpr double kClockNoise = 0.01;
  return kClockNoise + uncertainty(a) + uncertainty(b) +
         std::max(a.variability.value_or(0), b.variability.value_or(0));
}

void require_comparable(std::span<const Result> rows) {
  for (const Result& row : rows) {
    if (row.value && !row.seconds())
      throw InputError(row.id + " is a rate without the time of a call, so it cannot be ranked");
    if (row.params["cache"] != rows.front().params["cache"])
      throw InputError("rows with a cold cache and rows with a warm one cannot be ranked together");
  }
}

/// The name, and the parameters that not all rows share.
std::string variant_name(const Result& row, std::span<const Result> rows) {
  std::string name = row.benchmark;
  for (const auto& param : row.params) {
    if (!is_common_to(rows, param))
      name += fmt::format(" {}={}", param.first, to_text(param.second));
  }
  return name;
}

}  // namespace

std::vector<Place> rank_rows(std::span<const Result> rows) {
  require_comparable(rows);
  const auto seconds_of = [&](const Place& place) {
    const Result& row = rows[place.row];
    return has_trusted_time(row) ? row.seconds().value_or(0) : HUGE_VAL;
  };
  std::vector<Place> places(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) places[i].row = i;
  std::ranges::stable_sort(places, {}, seconds_of);

  int leader = 0;
  for (int i = 0; i < std::ssize(places) && has_trusted_time(rows[places[i].row]); ++i) {
    const double noise = noise_between(rows[places[leader].row], rows[places[i].row]);
    if (seconds_of(places[i]) > (1 + noise) * seconds_of(places[leader])) leader = i;
    places[i].rank = leader + 1;
    places[i].times_best = seconds_of(places[i]) / seconds_of(places.front());
  }
  return places;
}

Section ranking_section(std::span<const Result> rows, std::span<const Place> places) {
  Section section{.columns = {{"rank", true},
                              {"row"},
                              {"us", true},
                              {"spread", true},
                              {"of best", true},
                              {"share", true},
                              {"check"}}};
  bool has_tie = false;
  for (const Place& place : places) {
    const Result& row = rows[place.row];
    const bool is_tied = place.rank && std::ranges::count(places, place.rank, &Place::rank) > 1;
    has_tie = has_tie || is_tied;
    section.add_row({{place.rank ? fmt::format("{}{}", is_tied ? "=" : "", *place.rank) : "-"},
                     {variant_name(row, rows)},
                     {show(or_null(row.seconds()), {.notation = Notation::micro})},
                     {row.stats ? format_percent(row.spread()) : "-"},
                     {show(or_null(place.times_best), {.notation = Notation::ratio})},
                     {row.fraction_of_peak ? format_percent(*row.fraction_of_peak) : "-"},
                     {name_of(row.status)}});
    if (!place.rank && row.reason)
      section.notes.push_back(fmt::format("{}: {}", variant_name(row, rows), *row.reason));
  }
  const auto differs_in_work = [&](const Place& place) {
    return place.rank &&
           rows[place.row].work_per_sample != rows[places.front().row].work_per_sample;
  };
  if (std::ranges::any_of(places, differs_in_work))
    section.notes.emplace_back("These rows declare different amounts of work.");
  if (has_tie) section.notes.emplace_back("=: within the noise of the first row of that rank");
  return section;
}

}  // namespace gpubench
