#pragma once

#include "benches/workloads/common/warp_product.cuh"

namespace gpubench {

/// Like WarpProduct, but for a block of 2 x 2 warps. Operands are double-buffered in shared memory,
/// one slice of k at a time.
template <int Side>
class BlockProduct {
  using Warp = WarpProduct<Side / 2, 8>;
  static constexpr int kStages = 2;
  static constexpr int kDepth = 16;

  /// Rows are padded, so that the 4 x 4 elements which half a warp reads lie in different banks.
  struct Slice {
    double a[kDepth][Side + 4];
    double b[Side][kDepth + 4];
  };

 public:
  static constexpr int kLanes = 4 * Warp::kLanes;
  static constexpr int kSide = Side;
  static constexpr int kSharedBytes = kStages * sizeof(Slice);

  template <class Use>
  __device__ static void multiply(MatrixView<double> a, MatrixView<double> b, Use use) {
    const int rows = static_cast<int>(a.rows);
    const int columns = static_cast<int>(b.columns);
    const int depth = static_cast<int>(a.columns);
    // Rotate the warps' roles by block, so that partial tiles load an SM's four schedulers evenly.
    const unsigned warp = threadIdx.x / Warp::kLanes + blockIdx.x;
    const int width = (columns + 15) / 16 * 8;
    const int row = warp % 2 * Warp::kSide;
    const int column = warp / 2 % 2 * width;
    const bool has_work = row < rows && column < columns;
    Warp product(rows - row, std::min(width, columns - column));

    auto* const slices = gpu::shared_memory<Slice>();
#pragma unroll 1
    for (int ahead = 0, first = (1 - kStages) * kDepth; first < depth; ++ahead, first += kDepth) {
      fetch(a, b, ahead * kDepth, slices[ahead % kStages]);
      if (first < 0) continue;
      if constexpr (gpu::kHas<Feature::async_copy>) gpu::wait_for_copies<kStages - 1>();
      __syncthreads();
      const Slice& slice = slices[(ahead + 1) % kStages];
#pragma unroll
      for (int step = 0; step < kDepth; step += 8) {
        if (!has_work || first + step >= depth) break;
        product.add([&](int r, int k) { return slice.a[step + k][row + r]; },
                    [&](int k, int c) { return slice.b[column + c][step + k]; });
      }
      __syncthreads();
    }
    product.for_each([&](int r, int c, double value) { use(row + r, column + c, value); });
  }

 private:
  __device__ static void fetch(MatrixView<double> a, MatrixView<double> b, int first,
                               Slice& slice) {
    const int left = static_cast<int>(a.columns) - first;
    if (left > 0) {
      copy<Side, kDepth>(slice.a, a.data + first * a.stride, a.stride, static_cast<int>(a.rows),
                         left);
      copy<kDepth, Side>(slice.b, b.data + first, b.stride, left, static_cast<int>(b.columns));
    }
    if constexpr (gpu::kHas<Feature::async_copy>) gpu::commit_copies();
  }

  /// What lies outside `rows` and `columns` becomes zero.
  template <int Rows, int Columns>
  __device__ static void copy(double (&to)[Columns][Rows + 4], const double* from,
                              std::int64_t stride, int rows, int columns) {
    constexpr int kAtOnce = kLanes / Rows;
    const int row = threadIdx.x % Rows;
    const int first = threadIdx.x / Rows;
    const int left = row < rows ? columns - first : 0;
    from += row + first * stride;
#pragma unroll
    for (int i = 0; i < Columns; i += kAtOnce, from += kAtOnce * stride) {
      if constexpr (gpu::kHas<Feature::async_copy>) {
        gpu::start_copy_or_clear(gpu::shared_address(&to[first + i][row]), from, i < left);
      } else {
        to[first + i][row] = i < left ? *from : 0;
      }
    }
  }
};

}  // namespace gpubench
