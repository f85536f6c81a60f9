#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "benches/workloads/batched_gemm/shapes.hpp"
#include "common/benchmark.hpp"
#include "common/random.hpp"

namespace gpubench {

/// Products of seeded matrices, which lie end to end in three arrays, and what Eigen makes of them.
struct BatchProblem {
  BatchProblem(std::vector<Shape> given, std::uint64_t seed);

  std::vector<Shape> shapes;
  std::vector<Elements> starts;  ///< Of each product, and then the totals.
  RandomReals<double> a;
  RandomReals<double> b;
  std::vector<double> expected;
};

enum class BatchKernel : std::uint8_t { block, grouped, vendor };
constexpr auto names_of(BatchKernel /*tag*/) { return std::array{"block", "grouped", "vendor"}; }

Outcome run_batch(Harness& harness, const Device& device, const BatchProblem& problem,
                  BatchKernel kernel, bool plans_each_time);

}  // namespace gpubench
