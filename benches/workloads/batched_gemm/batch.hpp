#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "benches/workloads/batched_gemm/shapes.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class BatchKernel : std::uint8_t { block, grouped, vendor };
constexpr auto names_of(BatchKernel /*tag*/) { return std::array{"block", "grouped", "vendor"}; }

struct BatchJob {
  BatchKernel kernel;
  bool plans_each_time;
  bool is_long;  ///< One batch takes too long to try each kind of tile, or to repeat in a sample.
};

Outcome run_batch(Harness& harness, const Device& device, const std::vector<Shape>& shapes,
                  const BatchJob& job);

}  // namespace gpubench
