#pragma once

#include "common/gpu/launch.cuh"
#include "common/gpu/words.hpp"

namespace gpubench::gpu {

#ifdef __CUDA_ARCH__
inline constexpr int kCompiledArch = __CUDA_ARCH__ / 10;
#else
inline constexpr int kCompiledArch = 0;
#endif

/// Each 8 lanes give the row addresses of one matrix, and each lane gets a word of every matrix.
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
void launch_cluster_pairs(void (*kernel)(Params...), Grid grid,
                          std::type_identity_t<Params>... args) {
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

/// If `copies` is false, this writes zero and reads nothing.
__device__ inline void start_copy_or_clear(std::uint32_t to, const double* from, bool copies) {
  asm volatile(
      "{ .reg .pred clears; setp.eq.s32 clears, %2, 0; cp.async.ca.shared.global [%0], [%1], 8, "
      "clears; }" ::"r"(to),
      "l"(from), "r"(int{copies})
      : "memory");
}

__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits for all of this thread's cp.async groups except the last `Pending`.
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

/// Prefetches into L2 the aligned 16-byte words that lie within this range.
__device__ inline void prefetch_in_bulk(const void* from, unsigned bytes) {
  const unsigned skipped = -reinterpret_cast<std::uintptr_t>(from) % 16;
  if (bytes < skipped + 16) return;
  asm volatile(
      "cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(static_cast<const char*>(from) + skipped),
      "r"((bytes - skipped) / 16 * 16));
}

/// Waits on an mbarrier. `parity` is the number of its earlier copies, modulo 2.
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
__device__ void launch_from_device(Grid grid, Args... args);
#ifdef __CUDACC_RDC__
template <auto Kernel, class... Args>
__device__ void launch_from_device(Grid grid, Args... args) {
  Kernel<<<grid.blocks, grid.threads, grid.shared_bytes>>>(args...);
}
#endif

inline void allow_pending_launches(std::int64_t count) {
  if (cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, count) == cudaSuccess) return;
  throw CannotRun(std::string(cudaGetErrorString(cudaGetLastError())) + " for " +
                  std::to_string(count) + " pending launches");
}

/// Lane 4r + q gives A at rows r and r + 8 of column q and then of q + 4, and B at those two rows
/// of column r. It holds C at columns 2q and 2q + 1 of row r and then of r + 8.
__device__ inline void multiply_16x8x8(double (&c)[4], const double (&a)[4], const double (&b)[2]) {
  if constexpr (kCompiledArch >= 90) {
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
  } else {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(c[i % 2 * 2]), "+d"(c[i % 2 * 2 + 1])
          : "d"(a[i]), "d"(b[i / 2]));
    }
  }
}

}  // namespace gpubench::gpu
