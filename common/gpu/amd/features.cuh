// AMD GPUs lack these features. The declarations let discarded `if constexpr` branches parse.
#pragma once

#include "common/gpu/launch.cuh"
#include "common/gpu/words.hpp"

namespace gpubench::gpu {

inline constexpr int kCompiledArch = 0;

template <int Bits>
__device__ Words<Bits> load_matrices(std::uint32_t row);

__device__ std::uint32_t in_partner_block(std::uint32_t address);
template <int Bits>
__device__ Words<Bits> load_from_cluster(std::uint32_t address);
__device__ void sync_cluster();

template <class... Params>
void launch_cluster_pairs(void (* /*kernel*/)(Params...), Grid /*grid*/,
                          std::type_identity_t<Params>... /*args*/) {
  throw CannotRun("AMD GPUs have no clusters");
}

__device__ void start_copy(std::uint32_t to, const Words<128>* from);
__device__ void start_copy_or_clear(std::uint32_t to, const double* from, bool copies);
__device__ void commit_copies();
template <int Pending>
__device__ void wait_for_copies();

__device__ void init_arrival(std::uint32_t barrier);
__device__ void start_bulk_copy(std::uint32_t to, const void* from, int bytes,
                                std::uint32_t barrier);
__device__ void prefetch_in_bulk(const void* from, unsigned bytes);
__device__ void wait_for_arrival(std::uint32_t barrier, int parity);

template <auto Kernel, class... Args>
__device__ void launch_from_device(Grid grid, Args... args);
inline void allow_pending_launches(std::int64_t /*count*/) {
  throw CannotRun("HIP has no dynamic parallelism");
}

__device__ void multiply_16x8x8(double (&c)[4], const double (&a)[4], const double (&b)[2]);

}  // namespace gpubench::gpu
