#pragma once

#include <string>
#include <string_view>

#include "reports/report.hpp"

namespace gpubench {

/// One line for each row. The columns are the row's JSON keys, nested ones joined by dots.
std::string to_csv(const Report& report);

std::string to_csv(const std::vector<Fields>& rows);

/// Adds the run's host as the last column of what `to_csv` gave.
std::string with_host_column(std::string_view csv, const RunInfo& run);

}  // namespace gpubench
