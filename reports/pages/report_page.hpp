#pragma once

#include "reports/pages/page.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// Each device, followed by the tables of its rows.
Page report_page(const Report& report);

/// Like report_page, under a heading that marks the results as recorded earlier.
Page recorded_page(const Report& report);

}  // namespace gpubench
