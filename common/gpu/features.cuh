// The instructions of common/device/features.hpp. A kernel keeps each behind `if constexpr
// (kHas<F>)`. Shared memory is named by its `shared_address`.
//
//   load_matrices                   ldmatrix, of Bits / 32 matrices
//   in_partner_block                the same place in the other block of a pair
//   load_from_cluster               a load of it; with sync_cluster and launch_cluster_pairs
//   start_copy                      cp.async, of 16 bytes; with commit_copies and wait_for_copies
//   start_copy_or_clear             the same, of one double
//   start_bulk_copy                 the bulk copy engine; with init_arrival and wait_for_arrival
//   prefetch_in_bulk                the same engine, into L2
//   launch_from_device              dynamic parallelism; with allow_pending_launches
//   multiply_16x8x8                 fp64 on the tensor cores
#pragma once

#include "common/device/features.hpp"
#include "common/gpu/launch.cuh"
#include "common/gpu/primitives.cuh"

#ifdef __HIP_PLATFORM_AMD__
#include "common/gpu/amd/features.cuh"
#else
#include "common/gpu/nvidia/features.cuh"
#endif

namespace gpubench::gpu {

template <Feature Which>
inline constexpr bool kHas = kCompiledArch >= first_arch_with(Which);

/// Throws CannotRun if `kernel` was compiled only for an architecture without `feature`, which
/// leaves its body empty.
template <class... Params>
void require_compiled_with(Feature feature, void (*kernel)(Params...)) {
  GPU_API(FuncAttributes) attributes{};
  require(GPU_API(FuncGetAttributes)(&attributes, reinterpret_cast<const void*>(kernel)),
          "asking about a kernel");
  if (attributes.ptxVersion >= first_arch_with(feature)) return;
  throw CannotRun("this build has no code with " + name_of(feature) + "; add the GPU to " +
                  kArchitecturesOption);
}

}  // namespace gpubench::gpu
