#pragma once

#include "common/base/matrix_view.hpp"
#include "common/gpu/features.cuh"

namespace gpubench {

/// 32 lanes compute an fp64 tile of up to `Side` x `Side`, on the tensor cores if the GPU has fp64
/// MMA. Operands are loaded straight into registers, `Depth` steps of k at a time.
template <int Side, int Depth>
class WarpProduct {
  static constexpr int kDown = Side / 16;
  static constexpr int kAcross = Side / 8;

 public:
  static constexpr int kLanes = 32;
  static constexpr int kSide = Side;
  static constexpr int kSharedBytes = 0;

  /// Calls `use(row, column, value)` for each element of a b, in one of the lanes.
  template <class Use>
  __device__ static void multiply(MatrixView<double> a, MatrixView<double> b, Use use) {
    const int rows = static_cast<int>(a.rows);
    const int columns = static_cast<int>(b.columns);
    const int depth = static_cast<int>(a.columns);
    WarpProduct product(rows, columns);
#pragma unroll 1
    for (int first = 0; first < depth; first += Depth) {
      product.add(
          [&](int row, int k) { return row < rows && first + k < depth ? a(row, first + k) : 0; },
          [&](int k, int column) {
            return column < columns && first + k < depth ? b(first + k, column) : 0;
          });
    }
    product.for_each(use);
  }

  __device__ WarpProduct(int rows, int columns) : rows_(rows), columns_(columns) {}

  /// Accumulates the product of `Side` x `Depth` elements a(row, k) and as many b(k, column).
  template <class A, class B>
  __device__ void add(A a, B b) {
    if constexpr (gpu::kHas<Feature::fp64_mma>) {
      add_by_mma(a, b);
    } else {
      add_by_fma(a, b);
    }
  }

  template <class Use>
  __device__ void for_each(Use use) {
    for_each_sum([&](int row, int column, double sum) {
      if (row < rows_ && column < columns_) use(row, column, sum);
    });
  }

 private:
  __device__ static int group() { return threadIdx.x % kLanes / 4; }
  __device__ static int member() { return threadIdx.x % 4; }

  template <class Visit>
  __device__ void for_each_sum(Visit visit) {
#pragma unroll
    for (int j = 0; j < 2 * kAcross; ++j) {
#pragma unroll
      for (int i = 0; i < 2 * kDown; ++i)
        visit(8 * i + group(), j / 2 * 8 + 2 * member() + j % 2,
              sums_[i / 2][j / 2][i % 2 * 2 + j % 2]);
    }
  }

  template <class A, class B>
  __device__ void add_by_mma(A a, B b) {
    constexpr int kSteps = Depth / 8;
    double from_a[kSteps][kDown][4];
    double from_b[kSteps][kAcross][2];
#pragma unroll
    for (int step = 0; step < 2 * kSteps; ++step) {
#pragma unroll
      for (int i = 0; i < kAcross; ++i) {
        from_a[step / 2][i / 2][step % 2 * 2 + i % 2] = a(8 * i + group(), 4 * step + member());
        from_b[step / 2][i][step % 2] = b(4 * step + member(), 8 * i + group());
      }
    }
#pragma unroll
    for (int j = 0; j < kAcross; ++j) {
      if (j > 0 && 8 * j >= columns_) break;
#pragma unroll
      for (int i = 0; i < kSteps * kDown; ++i)
        gpu::multiply_16x8x8(sums_[i % kDown][j], from_a[i / kDown][i % kDown],
                             from_b[i / kDown][j]);
    }
  }

  template <class A, class B>
  __device__ void add_by_fma(A a, B b) {
#pragma unroll 1
    for (int k = 0; k < Depth; ++k)
      for_each_sum([&](int row, int column, double& sum) { sum += a(row, k) * b(k, column); });
  }

  int rows_;
  int columns_;
  double sums_[kDown][kAcross][4] = {};
};

}  // namespace gpubench
