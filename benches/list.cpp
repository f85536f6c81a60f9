#include "benches/list.hpp"

namespace gpubench {

std::vector<Benchmark> all_benchmarks() {
  // `compute` hits the power limit, so it is last in `all`: no row waits for the clock to recover.
  return {
      shmem_benchmark(),   banks_benchmark(),        layout_benchmark(),   global_benchmark(),
      cache_benchmark(),   latency_benchmark(),      stride_benchmark(),   staging_benchmark(),
      atomics_benchmark(), transfer_benchmark(),     roofline_benchmark(), launch_benchmark(),
      compute_benchmark(), hash_benchmark(),         spmv_benchmark(),     trsm_benchmark(),
      tasks_benchmark(),   batched_gemm_benchmark(), factor_benchmark(),   gemm_benchmark(),
  };
}

}  // namespace gpubench
