#pragma once

#include <cstdint>

#include "common/gpu/primitives.cuh"

namespace gpubench {

inline constexpr int kPlanThreads = 1024;

/// The block's total, and this thread's inclusive prefix sum.
struct BlockSums {
  std::int64_t all;
  std::int64_t inclusive_sum;
};

/// A block-wide scan. The block must have kPlanThreads threads.
__device__ inline BlockSums sum_in_block(std::int64_t value) {
  __shared__ std::int64_t sums[kPlanThreads];
  for (unsigned distance = 1; distance <= kPlanThreads; distance *= 2) {
    __syncthreads();
    sums[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x >= distance) value += sums[threadIdx.x - distance];
  }
  return {sums[kPlanThreads - 1], value};
}

}  // namespace gpubench
