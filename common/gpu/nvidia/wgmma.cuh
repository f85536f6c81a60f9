// Hopper's tensor cores through wgmma: four warps multiply together, with A in registers and B in
// shared memory. If A were in shared memory too, its bandwidth would be the bottleneck.
#pragma once

#include "common/gpu/nvidia/mma_sync.cuh"
#include "common/gpu/primitives.cuh"

namespace gpubench::gpu {

template <Arithmetic Type>
class Wgmma {
  static constexpr int kColumns = 128;
  static constexpr int kRowWords = 8;

 public:
  static constexpr MatrixShape shape() {
    return {64, kColumns, 32 * kRowWords / storage_bits(Type), 128, "wgmma"};
  }

  __device__ Wgmma(const void* a, const void* b) {
    // B goes into core matrices of 8 columns x 16 bytes: 128 bytes apart along k, and 256 along n.
    __shared__ alignas(128) std::uint32_t tile[kColumns * kRowWords];
    for (auto i = threadIdx.x; i < kColumns * kRowWords; i += blockDim.x) {
      const auto column = i / kRowWords;
      const auto word = i % kRowWords;
      tile[column / 8 * 64 + word / 4 * 32 + column % 8 * 4 + word % 4] =
          static_cast<const std::uint32_t*>(b)[i];
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    descriptor_ =
        shared_address(tile) / 16 | std::uint64_t{128 / 16} << 16 | std::uint64_t{256 / 16} << 32;
    a_.load(a, first_row());
  }

  __device__ void multiply(float (&accumulators)[kColumns / 2], int steps) const {
    pin(accumulators);
#pragma unroll 1
    for (int done = 0; done < steps; done += 8) {
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
      for (int i = 0; i < 8; ++i) issue(accumulators);
      asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(accumulators);
  }

  __device__ static MatrixPlace place(int index) { return fragment_place<16>(index, first_row()); }

 private:
  __device__ static int first_row() { return static_cast<int>(threadIdx.x / 32 % 4 * 16); }

  /// Keeps the compiler from moving accumulator accesses to where a wgmma is still in flight.
  __device__ static void pin(float (&accumulators)[kColumns / 2]) {
    for (float& value : accumulators) asm volatile("" : "+f"(value)::"memory");
  }

  // clang-format off
#define GPUBENCH_8(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3]), \
                      "+f"(d[(i) + 4]), "+f"(d[(i) + 5]), "+f"(d[(i) + 6]), "+f"(d[(i) + 7])
#define GPUBENCH_WGMMA(name, options)                                                         \
  asm volatile("wgmma.mma_async.sync.aligned." name " {"                                      \
      " %0,  %1,  %2,  %3,  %4,  %5,  %6,  %7,  %8,  %9, %10, %11, %12, %13, %14, %15,"       \
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"       \
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"       \
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63},"      \
      " {%64, %65, %66, %67}, %68, " options ";"                                              \
      : GPUBENCH_8(0), GPUBENCH_8(8), GPUBENCH_8(16), GPUBENCH_8(24),                         \
        GPUBENCH_8(32), GPUBENCH_8(40), GPUBENCH_8(48), GPUBENCH_8(56)                        \
      : "r"(a_.word[0]), "r"(a_.word[1]), "r"(a_.word[2]), "r"(a_.word[3]), "l"(descriptor_))
  // clang-format on

  /// The trailing operands mean: accumulate, negate neither A nor B, and (16-bit types) do not
  /// transpose.
  __device__ void issue(float (&d)[kColumns / 2]) const {
    if constexpr (Type == Arithmetic::tensor_fp16) {
      GPUBENCH_WGMMA("m64n128k16.f32.f16.f16", "1, 1, 1, 0");
    } else if constexpr (Type == Arithmetic::tensor_bf16) {
      GPUBENCH_WGMMA("m64n128k16.f32.bf16.bf16", "1, 1, 1, 0");
    } else if constexpr (Type == Arithmetic::tensor_tf32) {
      GPUBENCH_WGMMA("m64n128k8.f32.tf32.tf32", "1, 1, 1");
    } else {
      GPUBENCH_WGMMA("m64n128k32.f32.e4m3.e4m3", "1, 1, 1");
    }
  }
#undef GPUBENCH_WGMMA
#undef GPUBENCH_8

  Fragment<std::uint32_t, 16, kRowWords> a_;
  std::uint64_t descriptor_;
};

}  // namespace gpubench::gpu
