// The library's one header. docs/library.md describes it. A file that is compiled as CUDA or HIP
// also gets the buffers, and the functions that fill and check them on the device.
#pragma once

#include <vector>

#include "common/base/random.hpp"
#include "common/device/memory_budget.hpp"
#include "common/gpu/poison.hpp"
#include "common/measure/benchmark.hpp"
#include "common/measure/roofline.hpp"
#include "common/measure/work.hpp"

#if defined(__CUDACC__) || defined(__HIP__)
#include "common/gpu/arrays.cuh"
#endif

namespace gpubench {

/// Runs the command line on these benchmarks, and returns the program's exit code.
int run(int argc, char** argv, const std::vector<Benchmark>& benchmarks);

}  // namespace gpubench
