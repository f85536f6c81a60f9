#pragma once

#include "reports/pages/page.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// Each device, followed by the tables of its rows.
Page report_page(const Report& report);

/// The same, under a heading which says that it was not measured just now.
Page recorded_page(const Report& report);

}  // namespace gpubench
