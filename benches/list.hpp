#pragma once

#include <vector>

#include "common/measure/benchmark.hpp"

namespace gpubench {

std::vector<Benchmark> all_benchmarks();

Benchmark shmem_benchmark();
Benchmark banks_benchmark();
Benchmark layout_benchmark();
Benchmark global_benchmark();
Benchmark cache_benchmark();
Benchmark latency_benchmark();
Benchmark stride_benchmark();
Benchmark staging_benchmark();
Benchmark atomics_benchmark();
Benchmark transfer_benchmark();
Benchmark compute_benchmark();
Benchmark roofline_benchmark();
Benchmark launch_benchmark();

Benchmark hash_benchmark();
Benchmark spmv_benchmark();
Benchmark trsm_benchmark();
Benchmark tasks_benchmark();
Benchmark batched_gemm_benchmark();
Benchmark factor_benchmark();
Benchmark gemm_benchmark();

}  // namespace gpubench
