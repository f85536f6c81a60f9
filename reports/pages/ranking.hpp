// Orders variants of one job by their time, and says which differences the noise may explain.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/measure/result.hpp"
#include "reports/pages/page.hpp"

namespace gpubench {

struct Place {
  std::size_t row = 0;  ///< Its index among the rows that were given.
  /// From 1. Rows within the noise of a place's fastest row share that place. Empty for a row that
  /// failed or is suspect, whose time shows nothing.
  std::optional<int> rank;
  std::optional<double> times_best;
};

/// Fastest first, then the rows without a rank. Throws InputError for rows that are not times of
/// calls, or that mix a cold cache with a warm one.
std::vector<Place> rank_rows(std::span<const Result> rows);

Section ranking_section(std::span<const Result> rows, std::span<const Place> places);

}  // namespace gpubench
