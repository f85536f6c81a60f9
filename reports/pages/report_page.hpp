#pragma once

#include "reports/pages/page.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// A table for each run of rows that have the same columns, each followed by its details.
Page result_tables(std::span<const Result> rows);

/// Each device, followed by the tables of its rows.
Page report_page(const Report& report);

/// Like report_page, under a heading that marks the results as recorded earlier.
Page recorded_page(const Report& report);

}  // namespace gpubench
