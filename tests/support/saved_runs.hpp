#pragma once

#include <algorithm>

#include "reports/reference/recordings.hpp"

namespace gpubench::testing {

/// The rows of the recorded H100 run whose ids start with one of `starts`.
inline Report recorded_rows(const std::vector<std::string>& starts) {
  static const Report kWhole = load_report("h100-sxm");
  Report report = kWhole;
  std::erase_if(report.results, [&](const Result& row) {
    return std::ranges::none_of(
        starts, [&](const std::string& start) { return row.id.starts_with(start); });
  });
  return report;
}

inline void scale(Result& row, double factor) {
  row.value = factor * row.value.value();
  if (row.fraction_of_peak) *row.fraction_of_peak *= factor;
}

inline void end_as(Result& row, Status status) {
  row.status = status;
  row.reason = "the reason";
  if (status != Status::suspect) row.value = row.fraction_of_peak = std::nullopt;
}

}  // namespace gpubench::testing
