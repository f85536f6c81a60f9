#pragma once

#include "common/measure/result.hpp"

namespace gpubench {

/// Gives a row that 0.1.0 saved the `limited_by` that it lacks.
void add_limited_by(Result& row);

}  // namespace gpubench
