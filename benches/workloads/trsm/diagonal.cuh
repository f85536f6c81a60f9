// Solves a diagonal tile on the GPU. Recursive halving turns nearly all of the work into GEMMs, and
// leaves small triangles that a kernel solves by substitution.
#pragma once

#include "common/base/rounding.hpp"
#include "common/gpu/launch.cuh"
#include "common/gpu/primitives.cuh"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {

struct Leaf {
  static constexpr int kRows = 64;
  static constexpr int kThreads = 256;
  static constexpr int kLanes = 8;  ///< Lanes that share a column, with its rows interleaved.
  static constexpr int kColumnsPerLane = 4;
  static constexpr int kColumns = kThreads / kLanes * kColumnsPerLane;
};

template <class T>
__global__ void __launch_bounds__(Leaf::kThreads)
    substitute_kernel(MatrixView<T> l, MatrixView<T> b) {
  constexpr int kRowsPerLane = Leaf::kRows / Leaf::kLanes;
  const int lane = threadIdx.x % Leaf::kLanes;
  const int first_lane = threadIdx.x % gpu::kWarpSize - lane;
  const int size = static_cast<int>(l.rows);
  b = b.column_block(gpu::thread_index() / Leaf::kLanes * Leaf::kColumnsPerLane,
                     Leaf::kColumnsPerLane);
  T x[kRowsPerLane][Leaf::kColumnsPerLane];
  const auto for_each_element = [&](auto visit) {
#pragma unroll
    for (int c = 0; c < Leaf::kColumnsPerLane; ++c) {
#pragma unroll
      for (int r = 0; r < kRowsPerLane; ++r) {
        const int row = r * Leaf::kLanes + lane;
        visit(x[r][c], row, c, row < size && c < b.columns);
      }
    }
  };
  for_each_element(
      [&](T& value, int row, int c, bool is_inside) { value = is_inside ? b(row, c) : 0; });

  // Each row is divided by its diagonal first, which keeps division out of the dependency chain.
  __shared__ T below[Leaf::kRows][Leaf::kRows];
  __shared__ T scales[Leaf::kRows];
  {
    const int row = threadIdx.x % Leaf::kRows;
    const T scale = row < size ? 1 / l(row, row) : 0;
    if (threadIdx.x < Leaf::kRows) scales[row] = scale;
#pragma unroll
    for (int first = 0; first < Leaf::kRows; first += Leaf::kThreads / Leaf::kRows) {
      const int column = first + threadIdx.x / Leaf::kRows;
      below[column][row] = scale * (column < row && row < size ? l(row, column) : 0);
    }
  }
  __syncthreads();
  for_each_element([&](T& value, int row, int, bool) { value *= scales[row]; });

#pragma unroll
  for (int solved = 0; solved < kRowsPerLane; ++solved) {
#pragma unroll 2
    for (int owner = 0; owner < Leaf::kLanes; ++owner) {
      const T* const column = below[solved * Leaf::kLanes + owner] + lane;
#pragma unroll
      for (int c = 0; c < Leaf::kColumnsPerLane; ++c) {
        const T known = gpu::shuffle(x[solved][c], first_lane + owner);
#pragma unroll
        for (int r = solved; r < kRowsPerLane; ++r) x[r][c] -= column[r * Leaf::kLanes] * known;
      }
    }
  }
  for_each_element([&](T value, int row, int c, bool is_inside) {
    if (is_inside) b(row, c) = value;
  });
}

/// Solves the first `size` rows by `solve_top`, and updates the remaining rows with one GEMM.
template <class T, class SolveTop>
void eliminate(MatrixView<T> l, MatrixView<T> b, std::int64_t size, SolveTop solve_top) {
  solve_top(l.block(0, 0, size, size), b.row_block(0, size));
  if (size >= l.rows) return;
  gpu::blas<T>().multiply(-1, l.block(size, 0, l.rows, size), b.row_block(0, size), 1,
                          b.row_block(size, b.rows));
}

template <class T>
void solve_on_gpu(MatrixView<T> l, MatrixView<T> b) {
  if (l.rows <= Leaf::kRows) {
    gpu::launch(substitute_kernel<T>, {divide_up(b.columns, Leaf::kColumns), Leaf::kThreads}, l, b);
    return;
  }
  const std::int64_t half = divide_up(l.rows / 2, Leaf::kRows) * Leaf::kRows;
  eliminate(l, b, half, solve_on_gpu<T>);
  solve_on_gpu(l.block(half, half, l.rows, l.rows), b.row_block(half, b.rows));
}

}  // namespace gpubench
