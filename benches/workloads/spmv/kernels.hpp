#pragma once

#include <array>
#include <cstdint>

#include "benches/workloads/spmv/problem.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class SpmvKernel : std::uint8_t {
  thread,
  warp,
  balanced,
  sorted,
  vendor,
  host_static,
  host_dynamic
};
constexpr auto names_of(SpmvKernel /*tag*/) {
  return std::array{"thread", "warp",        "balanced",    "sorted",
                    "vendor", "host-static", "host-dynamic"};
}

struct SpmvRun {
  SpmvKernel kernel;
  Arithmetic type;
  std::int64_t products_per_repeat = 1;
  std::int64_t eviction_bytes = 0;  ///< Read before each repeat, to empty the cache.
};

/// Calls `use` with a zero of the type that the matrix is multiplied in.
template <class Use>
Outcome with_value_type(const Csr& matrix, Arithmetic precision, Use use) {
  const bool is_single = precision == Arithmetic::fp32;
  if (matrix.is_complex()) return is_single ? use(Complex<float>{}) : use(Complex<double>{});
  return is_single ? use(float{}) : use(double{});
}

Outcome run_on_gpu(Harness& harness, const Device& device, SparseProblem& problem,
                   const SpmvRun& run);
Outcome run_on_host(Harness& harness, SparseProblem& problem, const SpmvRun& run);

}  // namespace gpubench
