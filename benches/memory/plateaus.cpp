#include "benches/memory/plateaus.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "common/measure/sampling/statistics.hpp"

namespace gpubench {
namespace {

using Curve = std::vector<Result*>;

/// The largest allowed ratio of a plateau's highest point to its lowest.
constexpr double kFlat = 1.12;

std::vector<double> values_of(std::span<Result* const> points) {
  std::vector<double> values;
  for (const Result* point : points) values.push_back(point->value.value());
  return values;
}

/// Returns the longest flat run of points. Of equally long runs, the last wins.
std::span<Result* const> longest_flat_run(const Curve& points) {
  const std::vector<double> values = values_of(points);
  std::span<Result* const> longest;
  for (std::size_t first = 0; first + longest.size() <= points.size() && first < points.size();
       ++first) {
    double lowest = values[first];
    double highest = values[first];
    std::size_t end = first;
    for (; end < points.size(); ++end) {
      lowest = std::min(lowest, values[end]);
      highest = std::max(highest, values[end]);
      if (highest > kFlat * lowest) break;
    }
    if (end - first >= longest.size()) longest = std::span(points).subspan(first, end - first);
  }
  return longest;
}

void name_plateau(const std::string& level, Curve curve) {
  std::ranges::sort(curve, {}, [](const Result* row) { return row->params.integer("size"); });
  const auto plateau = longest_flat_run(curve);
  if (plateau.size() < 2) return;
  const Fields found{{"plateau", level},
                     {"plateau_value", summarize(values_of(plateau)).median},
                     {"plateau_end_bytes", plateau.back()->params["size"]}};
  for (Result* row : plateau) row->metrics.update(found);
}

}  // namespace

void name_plateaus(std::span<Result> rows) {
  // A row's level is the cache that its size fits in according to the hardware table. So a plateau
  // ends at that cache's size, or earlier if the cache cannot be filled completely.
  for (const Curve& sweep : sweeps_along("size", rows)) {
    std::map<std::string, Curve> by_level;
    for (Result* row : sweep) by_level[to_text(row->metrics["level"])].push_back(row);
    for (const auto& [level, curve] : by_level) {
      if (!level.empty() && level.find('+') == std::string::npos) name_plateau(level, curve);
    }
  }
}

}  // namespace gpubench
