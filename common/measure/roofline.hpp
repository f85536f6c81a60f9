#pragma once

#include "common/measure/benchmark.hpp"

namespace gpubench {

/// The peak FLOP/s, for sizing a case. If the table has none, a low estimate for any GPU.
double expected_flops(const Device& device, Arithmetic units);

/// A case that does `flops` and moves `bytes` to or from `level`. Its peak is the lower of the
/// compute and memory roofs.
Case on_roofline(const Device& device, Arithmetic units, double flops, double bytes,
                 const MemoryLevel& level);

}  // namespace gpubench
