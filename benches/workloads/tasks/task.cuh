// The work of a task, which is the same whatever starts it.
#pragma once

#include "benches/workloads/common/warp_product.cuh"
#include "benches/workloads/tasks/schedule.hpp"

namespace gpubench {

struct TaskGraph {
  using Warp = WarpProduct<2, 2>;
  /// A block of two by two warps does a square part of a task's tile.
  static constexpr int kThreads = 4 * Warp::kLanes;
  static constexpr int kPartSide = 2 * Warp::kRows;

  Tiling tiling;
  double* a;
  double* b;
  double* c;

  [[nodiscard]] constexpr int parts_across() const {
    return (tiling.tile + kPartSide - 1) / kPartSide;
  }
  [[nodiscard]] constexpr int parts() const { return parts_across() * parts_across(); }

  __device__ void do_part(int chain, int step, int part) const {
    const int i = chain % tiling.side();
    const int j = chain / tiling.side();
    const int warp = threadIdx.x / Warp::kLanes;
    const int row = part % parts_across() * kPartSide + warp % 2 * Warp::kRows;
    const int column = part / parts_across() * kPartSide + warp / 2 * Warp::kColumns;
    const MatrixView<double> sums =
        tile_of(c, i, j).block(row, column, Warp::kRows, Warp::kColumns);
    if (sums.rows <= 0 || sums.columns <= 0) return;
    Warp(tile_of(a, i, step).row_block(row, Warp::kRows),
         tile_of(b, step, j).column_block(column, Warp::kColumns))
        .for_each([&](int r, int s, double value) { sums(r, s) += value; });
  }

 private:
  __device__ MatrixView<double> tile_of(double* matrix, int i, int j) const {
    return MatrixView<double>{matrix, tiling.n, tiling.n}.block(i * tiling.tile, j * tiling.tile,
                                                                tiling.tile, tiling.tile);
  }
};

/// In a file of its own, which alone needs the device-side runtime.
Launch dynamic_launch(const TaskGraph& graph);

}  // namespace gpubench
