#pragma once

#include "common/gpu/launch.cuh"
#include "common/gpu/words.hpp"

namespace gpubench::gpu {

#ifdef __CUDA_ARCH__
inline constexpr int kCompiledArch = __CUDA_ARCH__ / 10;
#else
inline constexpr int kCompiledArch = 0;
#endif

/// Each 8 lanes name the rows of one matrix, and each lane gets a word of every matrix.
template <int Bits>
__device__ Words<Bits> load_matrices(std::uint32_t row) {
  Words<Bits> value;
  auto& w = value.word;
  if constexpr (Bits == 32) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                 : "=r"(w[0])
                 : "r"(row)
                 : "memory");
  } else if constexpr (Bits == 64) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                 : "=r"(w[0]), "=r"(w[1])
                 : "r"(row)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(row)
                 : "memory");
  }
  return value;
}

__device__ inline std::uint32_t in_partner_block(std::uint32_t address) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(~blockIdx.x % 2));
  return address;
}

template <int Bits>
__device__ Words<Bits> load_from_cluster(std::uint32_t address) {
  Words<Bits> value;
  auto& w = value.word;
  if constexpr (Bits == 32) {
    asm volatile("ld.volatile.shared::cluster.u32 %0, [%1];"
                 : "=r"(w[0])
                 : "r"(address)
                 : "memory");
  } else if constexpr (Bits == 64) {
    asm volatile("ld.volatile.shared::cluster.v2.u32 {%0, %1}, [%2];"
                 : "=r"(w[0]), "=r"(w[1])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ld.volatile.shared::cluster.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(address)
                 : "memory");
  }
  return value;
}

__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

template <class... Params>
void launch_in_pairs(void (*kernel)(Params...), Grid grid, std::type_identity_t<Params>... args) {
  cudaLaunchAttribute pairs{.id = cudaLaunchAttributeClusterDimension};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{dim3(grid.blocks),
                                  dim3(grid.threads),
                                  static_cast<std::size_t>(grid.shared_bytes),
                                  grid.stream,
                                  &pairs,
                                  1};
  const cudaError_t status = cudaLaunchKernelEx(&config, kernel, args...);
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw GpuError(std::string(cudaGetErrorString(status)) + " while launching clusters");
}

__device__ inline void start_copy(std::uint32_t to, const Words<128>* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// For all of this thread's commits but the last `Pending`.
template <int Pending>
__device__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

__device__ inline void init_arrival(std::uint32_t barrier) {
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
}

__device__ inline void start_bulk_copy(std::uint32_t to, const void* from, int bytes,
                                       std::uint32_t barrier) {
  asm volatile(
      "mbarrier.arrive.expect_tx.shared.b64 _, [%3], %2;\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(to),
      "l"(from), "r"(bytes), "r"(barrier)
      : "memory");
}

/// `parity` is that of the number of copies that the barrier has seen before this one.
__device__ inline void wait_for_arrival(std::uint32_t barrier, int parity) {
  for (int arrived = 0; arrived == 0;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
        : "=r"(arrived)
        : "r"(barrier), "r"(parity)
        : "memory");
  }
}

/// A block's launches run in order. The file must be compiled as relocatable code.
template <auto Kernel, class... Args>
__device__ void launch_from_device(int blocks, int threads, Args... args) {
  Kernel<<<blocks, threads>>>(args...);
}

inline void allow_pending_launches(std::int64_t count) {
  if (cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, count) == cudaSuccess) return;
  throw CannotRun(std::string(cudaGetErrorString(cudaGetLastError())) + " for " +
                  std::to_string(count) + " pending launches");
}

/// Lane 4r + q gives A(r, q) and B(q, r), and holds C(r, 2q) and C(r, 2q + 1).
__device__ inline void multiply_8x8x4(double (&c)[2], double a, double b) {
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(c[0]), "+d"(c[1])
      : "d"(a), "d"(b));
}

}  // namespace gpubench::gpu
