#pragma once

#include "common/measure/benchmark.hpp"

namespace gpubench {

/// For planning alone. Where the table has no rate, the least that a GPU is likely to have.
double expected_flops(const Device& device, Arithmetic units);

/// A case that does `flops` and must move `bytes` to or from `level`, under the lower of the two
/// roofs.
Case on_roofline(const Device& device, Arithmetic units, double flops, double bytes,
                 const MemoryLevel& level);

}  // namespace gpubench
