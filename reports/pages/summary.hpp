#pragma once

#include <span>

#include "common/measure/result.hpp"
#include "reports/pages/page.hpp"

namespace gpubench {

/// A chip on one screen: the best row of each kind, from the rows of several benchmarks.
Section summary_section(std::span<const Result> rows);

}  // namespace gpubench
