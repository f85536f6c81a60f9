#pragma once

#include <span>

#include "common/measure/result.hpp"
#include "reports/pages/page.hpp"

namespace gpubench {

/// A one-screen summary of a GPU, with the best row for each benchmark's headlines.
Section summary_section(std::span<const Result> rows);

}  // namespace gpubench
