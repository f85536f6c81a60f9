#pragma once

#include <array>
#include <type_traits>

#include "common/gpu/launch.cuh"
#include "common/gpu/primitives.cuh"

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_cooperative_groups.h>
#else
#include <cooperative_groups.h>
#endif

namespace gpubench::gpu {

/// A grid-wide barrier, valid only in a kernel that launch_cooperative started.
__device__ inline void sync_grid() { cooperative_groups::this_grid().sync(); }

/// Makes a cooperative launch, in which all blocks are resident at once.
template <class... Params>
void launch_cooperative(void (*kernel)(Params...), Grid grid,
                        std::type_identity_t<Params>... args) {
  if (attribute(api::kCooperativeLaunch, current_device()) == 0)
    throw CannotRun("this GPU has no cooperative launch");
  std::array<void*, sizeof...(Params)> addresses{static_cast<void*>(&args)...};
  require(GPU_API(LaunchCooperativeKernel)(reinterpret_cast<const void*>(kernel), dim3(grid.blocks),
                                           dim3(grid.threads), addresses.data(), grid.shared_bytes,
                                           grid.stream),
          "launching a cooperative kernel");
}

}  // namespace gpubench::gpu
