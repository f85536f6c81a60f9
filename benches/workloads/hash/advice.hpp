#pragma once

#include <span>

#include "common/measure/result.hpp"

namespace gpubench {

/// Says which kernel to use and why, for each set of rows that differ in nothing else.
void advise_on_kernels(std::span<Result> rows);

}  // namespace gpubench
