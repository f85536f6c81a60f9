#pragma once

#include <span>

#include "common/measure/result.hpp"
#include "reports/pages/page.hpp"

namespace gpubench {

/// The table for rows that have the same benchmark, parameters and unit, with its notes.
Section result_section(std::span<const Result> rows);

}  // namespace gpubench
