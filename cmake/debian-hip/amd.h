// Included before every HIP source: brings HIP 5.2's headers up to what ROCm 6 gives.
#pragma once
#pragma clang system_header

#include <hip/hip_runtime.h>

// 5.2 has no attribute for the timer's rate, and no timer on gfx11.
#define hipDeviceAttributeWallClockRate static_cast<hipDeviceAttribute_t>(10017)
#define wall_clock64() __builtin_readsteadycounter()

// __syncthreads() calls this function, which ROCm 6's device libraries have dropped. It always uses
// sequential consistency, which satisfies every weaker memory order.
extern "C" __device__ inline __attribute__((always_inline)) void __atomic_work_item_fence(
    __cl_mem_fence_flags, __memory_order, __memory_scope scope) {
  if (scope == __memory_scope_work_group) {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  } else {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  }
}
