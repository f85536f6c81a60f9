// Tensor cores by mma.sync, with all operands in registers.
#pragma once

#include "common/gpu/arithmetic.hpp"

namespace gpubench::gpu {

/// A warp's `Rows` rows of `RowWords` words each, as mma.sync and wgmma take them: four lanes share
/// a row, and eight rows make a group.
template <class Word, int Rows, int RowWords>
struct Fragment {
  Word word[Rows / 8 * RowWords / 4];

  __device__ void load(const void* matrix, int first_row) {
    const int lane = static_cast<int>(threadIdx.x % 32);
    for (int i = 0; i < Rows / 8 * RowWords / 4; ++i) {
      const int row = first_row + lane / 4 + 8 * (i % (Rows / 8));
      word[i] = static_cast<const Word*>(matrix)[row * RowWords + lane % 4 + 4 * (i / (Rows / 8))];
    }
  }
};

/// The position of accumulator `index`. Accumulators form tiles of `Rows` x 8, in which a lane
/// holds two adjacent columns in each group of eight rows.
template <int Rows>
__device__ MatrixPlace fragment_place(int index, int first_row) {
  const int lane = static_cast<int>(threadIdx.x % 32);
  const int element = index % (Rows / 4);
  return {first_row + lane / 4 + 8 * (element / 2),
          index / (Rows / 4) * 8 + 2 * (lane % 4) + element % 2};
}

template <Arithmetic Type, int Rows, int RowWords>
class MmaSync {
  using Word = std::conditional_t<Type == Arithmetic::tensor_fp64, double, std::uint32_t>;
  static constexpr int kTiles = 4;  // Independent, to hide the instruction's latency.

 public:
  static constexpr MatrixShape shape() {
    MatrixShape shape{Rows, 8 * kTiles, RowWords * 8 * int{sizeof(Word)} / storage_bits(Type), 32,
                      "mma.sync"};
#if __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1200
    shape.has_faster_instruction = Type == Arithmetic::tensor_fp64 ? 0 : 1;
#endif
    return shape;
  }

  __device__ MmaSync(const void* a, const void* b) {
    a_.load(a, 0);
    for (int tile = 0; tile < kTiles; ++tile) b_[tile].load(b, 8 * tile);
  }

  __device__ void multiply(Accumulator<Type> (&accumulators)[kTiles * Rows / 4], int steps) const {
#pragma unroll 1
    for (int done = 0; done < steps; done += 8) {
#pragma unroll
      for (int i = 0; i < 8 * kTiles; ++i)
        issue(&accumulators[i % kTiles * Rows / 4], a_.word, b_[i % kTiles].word);
    }
  }

  __device__ static MatrixPlace place(int index) { return fragment_place<Rows>(index, 0); }

 private:
  // clang-format off
#define GPUBENCH_MMA_16X8(name, D, W)                                                          \
  asm volatile("mma.sync.aligned." name                                                        \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"              \
               : D(d[0]), D(d[1]), D(d[2]), D(d[3])                                            \
               : W(a[0]), W(a[1]), W(a[2]), W(a[3]), W(b[0]), W(b[1]))
  // clang-format on

  __device__ static void issue(Accumulator<Type>* d, const Word* a, const Word* b) {
    if constexpr (Rows == 8) {
      asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                   : "+d"(d[0]), "+d"(d[1])
                   : "d"(a[0]), "d"(b[0]));
    } else if constexpr (RowWords == 4) {
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, "
          "%1, %2, %3};"
          : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
          : "r"(a[0]), "r"(a[1]), "r"(b[0]));
    } else if constexpr (Type == Arithmetic::tensor_fp16) {
      GPUBENCH_MMA_16X8("m16n8k16.row.col.f32.f16.f16.f32", "+f", "r");
    } else if constexpr (Type == Arithmetic::tensor_bf16) {
      GPUBENCH_MMA_16X8("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", "r");
    } else if constexpr (Type == Arithmetic::tensor_tf32) {
      GPUBENCH_MMA_16X8("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", "r");
    } else if constexpr (Type == Arithmetic::tensor_fp8) {
      GPUBENCH_MMA_16X8("m16n8k32.row.col.f32.e4m3.e4m3.f32", "+f", "r");
    } else {
      GPUBENCH_MMA_16X8("m16n8k8.row.col.f64.f64.f64.f64", "+d", "d");
    }
  }
#undef GPUBENCH_MMA_16X8

  Fragment<Word, Rows, RowWords> a_;
  Fragment<Word, 8, RowWords> b_[kTiles];
};

}  // namespace gpubench::gpu
