// The work of one task, which is the same for every scheduler.
#pragma once

#include "benches/workloads/common/block_product.cuh"
#include "benches/workloads/tasks/schedule.hpp"
#include "common/gpu/stream.hpp"

namespace gpubench {

struct TaskGraph {
  /// A block does a square part of a task's tile.
  using Block = BlockProduct<32>;
  static constexpr int kThreads = Block::kLanes;
  static constexpr int kPartSide = Block::kSide;

  Tiling tiling;
  double* a;
  double* b;
  double* c;

  [[nodiscard]] constexpr int parts_across() const {
    return (tiling.tile + kPartSide - 1) / kPartSide;
  }
  [[nodiscard]] constexpr int parts() const { return parts_across() * parts_across(); }

  [[nodiscard]] constexpr gpu::Grid task_grid(gpu::StreamHandle stream = nullptr) const {
    return {parts(), kThreads, Block::kSharedBytes, stream};
  }

  __device__ void do_part(int chain, int step, int part) const {
    const int i = chain % tiling.side();
    const int j = chain / tiling.side();
    const int row = part % parts_across() * kPartSide;
    const int column = part / parts_across() * kPartSide;
    const MatrixView<double> sums = tile_of(c, i, j).block(row, column, kPartSide, kPartSide);
    if (sums.rows <= 0 || sums.columns <= 0) return;
    Block::multiply(tile_of(a, i, step).row_block(row, kPartSide),
                    tile_of(b, step, j).column_block(column, kPartSide),
                    [&](int r, int s, double value) { sums(r, s) += value; });
  }

 private:
  // NOLINTNEXTLINE(readability-non-const-parameter): C is written through the view.
  __device__ MatrixView<double> tile_of(double* matrix, int i, int j) const {
    return MatrixView<double>{matrix, tiling.n, tiling.n}.block(i * tiling.tile, j * tiling.tile,
                                                                tiling.tile, tiling.tile);
  }
};

/// This is defined in dynamic.cu, so that only that file needs the device-side runtime.
Launch dynamic_launch(const TaskGraph& graph);

}  // namespace gpubench
