#pragma once

#include "common/gpu/features.cuh"
#include "common/matrix_view.hpp"

namespace gpubench {

/// 32 lanes multiply up to 8 `Down` rows by 8 `Across` columns in fp64, on the tensor cores where
/// there are such. Operands go straight from the cache to registers, so no barrier is needed.
template <int Down, int Across>
class WarpProduct {
 public:
  static constexpr int kLanes = 32;
  static constexpr int kRows = 8 * Down;
  static constexpr int kColumns = 8 * Across;

  __device__ WarpProduct(MatrixView<double> a, MatrixView<double> b)
      : rows_(static_cast<int>(a.rows)), columns_(static_cast<int>(b.columns)) {
    if constexpr (gpu::kHas<Feature::fp64_mma>) {
      multiply_by_mma(a, b);
    } else {
      multiply_by_fma(a, b);
    }
  }

  /// Calls `use(row, column, value)` for this lane's part of the product.
  template <class Use>
  __device__ void for_each(Use use) const {
#pragma unroll
    for (int j = 0; j < 2 * Across; ++j) {
#pragma unroll
      for (int i = 0; i < Down; ++i) {
        const int row = 8 * i + group();
        if (row < rows_ && column_of(j) < columns_) use(row, column_of(j), sums_[i][j / 2][j % 2]);
      }
    }
  }

 private:
  __device__ static int group() { return threadIdx.x % kLanes / 4; }
  __device__ static int member() { return threadIdx.x % 4; }
  __device__ static int column_of(int j) { return j / 2 * 8 + 2 * member() + j % 2; }

  __device__ void multiply_by_mma(MatrixView<double> a, MatrixView<double> b) {
    constexpr int kSteps = 4;  // Whose loads are in flight together.
    const int depth = static_cast<int>(a.columns);
#pragma unroll 1
    for (int first = 0; first < depth; first += 4 * kSteps) {
      double from_a[kSteps][Down];
      double from_b[kSteps][Across];
#pragma unroll
      for (int step = 0; step < kSteps; ++step) {
        const int k = first + 4 * step + member();
#pragma unroll
        for (int i = 0; i < Down; ++i)
          from_a[step][i] = k < depth && 8 * i + group() < rows_ ? a(8 * i + group(), k) : 0;
#pragma unroll
        for (int j = 0; j < Across; ++j)
          from_b[step][j] = k < depth && 8 * j + group() < columns_ ? b(k, 8 * j + group()) : 0;
      }
#pragma unroll
      for (int i = 0; i < Down; ++i) {
#pragma unroll
        for (int j = 0; j < Across; ++j) {
          if (8 * i >= rows_ || 8 * j >= columns_) continue;
#pragma unroll
          for (int step = 0; step < kSteps; ++step)
            gpu::multiply_8x8x4(sums_[i][j], from_a[step][i], from_b[step][j]);
        }
      }
    }
  }

  __device__ void multiply_by_fma(MatrixView<double> a, MatrixView<double> b) {
#pragma unroll 1
    for (int k = 0; k < a.columns; ++k) {
#pragma unroll
      for (int j = 0; j < 2 * Across; ++j) {
        const double from_b = b(k, std::min(column_of(j), columns_ - 1));
#pragma unroll
        for (int i = 0; i < Down; ++i)
          sums_[i][j / 2][j % 2] += a(std::min(8 * i + group(), rows_ - 1), k) * from_b;
      }
    }
  }

  int rows_;
  int columns_;
  double sums_[Down][Across][2] = {};
};

}  // namespace gpubench
