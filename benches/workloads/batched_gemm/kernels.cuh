// A unit, which is a warp or a block, does one tile of one product at a time. The kernels differ in
// which tiles a block gets.
#pragma once

#include "benches/workloads/batched_gemm/operands.cuh"
#include "benches/workloads/common/block_product.cuh"
#include "benches/workloads/common/block_sums.cuh"
#include "common/base/rounding.hpp"

namespace gpubench {

inline constexpr int kBatchThreads = 128;

/// The occupancy for __launch_bounds__ that still leaves each thread the registers that it needs.
template <class Unit>
inline constexpr int kBlocksPerSm =
    (Unit::kSide < 64 ? 6 : 4) / (gpu::kHas<Feature::fp64_mma> ? 1 : 2);

template <class Unit>
struct Tiles {
  __device__ explicit Tiles(Shape shape)
      : shape(shape),
        down((shape.m + Unit::kSide - 1) / Unit::kSide),
        across((shape.n + Unit::kSide - 1) / Unit::kSide) {}

  [[nodiscard]] __device__ int count() const { return down * across; }

  /// Estimates a tile's cost as the elements that it loads and stores, plus a fixed overhead.
  [[nodiscard]] __device__ std::int64_t work_of_each() const {
    constexpr int kFixedCost = 256;
    const int rows = shape.m / down;
    const int columns = shape.n / across;
    return kFixedCost + std::int64_t{rows + columns} * shape.k + rows * columns;
  }

  __device__ void multiply(const DeviceBatch& batch, int product, int tile) const {
    const int row = tile % down * Unit::kSide;
    const int column = tile / down * Unit::kSide;
    if (tile == 0) prefetch(batch, product + 1);
    const ProductView view = batch.view(product, shape);
    Unit::multiply(view.a.row_block(row, Unit::kSide), view.b.column_block(column, Unit::kSide),
                   [&](int r, int s, double value) { view.c(row + r, column + s) = value; });
  }

  /// Prefetches the start of a product's A and B, which for a small product is all of them.
  __device__ static void prefetch(const DeviceBatch& batch, int product) {
    if constexpr (gpu::kHas<Feature::bulk_copy>) {
      constexpr unsigned kMostElements = 1024;
      const int lane = threadIdx.x % Unit::kLanes;
      if (lane >= 2 || product >= batch.count) return;
      const Shape next = batch.shapes[product];
      // Overflow here is harmless: it only shortens the prefetch.
      const unsigned elements = static_cast<unsigned>(next.k) * (lane == 0 ? next.m : next.n);
      gpu::prefetch_in_bulk((lane == 0 ? batch.a : batch.b)[product],
                            8 * std::min(elements, +kMostElements));
    }
  }

  Shape shape;
  int down;
  int across;
};

template <class Unit>
__global__ void __launch_bounds__(kBatchThreads, kBlocksPerSm<Unit>)
    block_per_product_kernel(DeviceBatch batch) {
  const Tiles<Unit> tiles(batch.shapes[blockIdx.x]);
  for (int tile = threadIdx.x / Unit::kLanes; tile < tiles.count();
       tile += kBatchThreads / Unit::kLanes)
    tiles.multiply(batch, blockIdx.x, tile);
}

/// Where one group of tiles ends and the next begins.
struct Cut {
  int product;
  int tile;
};

template <class Unit>
__device__ std::int64_t work_of_product(const DeviceBatch& batch, std::int64_t product) {
  if (product >= batch.count) return 0;
  const Tiles<Unit> tiles(batch.shapes[product]);
  return tiles.count() * tiles.work_of_each();
}

template <class Unit>
__global__ void __launch_bounds__(kPlanThreads)
    weigh_kernel(DeviceBatch batch, std::int64_t* block_work) {
  const BlockSums work = sum_in_block(work_of_product<Unit>(batch, gpu::thread_index()));
  if (threadIdx.x == 0) block_work[blockIdx.x] = work.all;
}

/// Partitions all tiles, in order, into `groups` of equal work. A block's threads divide the cuts
/// that fall in its products among them, since one large product can contain nearly all cuts.
template <class Unit>
__global__ void __launch_bounds__(kPlanThreads)
    cut_kernel(DeviceBatch batch, const std::int64_t* block_work, int groups, Cut* cuts) {
  std::int64_t everywhere = 0;
  std::int64_t earlier = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kPlanThreads) {
    everywhere += block_work[block];
    if (block < blockIdx.x) earlier += block_work[block];
  }
  const std::int64_t work = work_of_product<Unit>(batch, gpu::thread_index());
  const std::int64_t budget = divide_up(sum_in_block(everywhere).all, groups);
  const std::int64_t before = sum_in_block(earlier).all;
  const BlockSums here = sum_in_block(work);
  __shared__ std::int64_t starts[kPlanThreads];
  starts[threadIdx.x] = before + here.inclusive_sum - work;
  __syncthreads();

  const int first = blockIdx.x * kPlanThreads;
  const int products = std::min(batch.count - first, +kPlanThreads);
  const std::int64_t end =
      blockIdx.x == gridDim.x - 1 ? groups + 1 : divide_up(before + here.all, budget);
  for (auto cut = divide_up(before, budget) + threadIdx.x; cut < end; cut += kPlanThreads) {
    const int owner = owner_of(cut * budget, starts, products);
    const Tiles<Unit> tiles(batch.shapes[first + owner]);
    const std::int64_t tile = divide_up(cut * budget - starts[owner], tiles.work_of_each());
    cuts[cut] = {first + owner, static_cast<int>(std::min<std::int64_t>(tile, tiles.count()))};
  }
}

/// Each block takes one group, and its units claim the group's tiles as they become free.
template <class Unit>
__global__ void __launch_bounds__(kBatchThreads, kBlocksPerSm<Unit>)
    grouped_kernel(DeviceBatch batch, const Cut* cuts) {
  __shared__ int taken;
  const Cut end = cuts[blockIdx.x + 1];
  int product = cuts[blockIdx.x].product;
  if (threadIdx.x == 0) taken = cuts[blockIdx.x].tile;
  __syncthreads();

  for (int passed = 0, ticket = cuts[blockIdx.x].tile;; ++ticket) {
    if constexpr (Unit::kLanes < kBatchThreads) {
      const int lane = threadIdx.x % Unit::kLanes;
      ticket =
          gpu::shuffle(lane == 0 ? atomicAdd(&taken, 1) : 0, threadIdx.x % gpu::kWarpSize - lane);
    }
    Tiles<Unit> tiles(batch.shapes[product]);
    while (product < end.product && ticket - passed >= tiles.count()) {
      passed += tiles.count();
      tiles = Tiles<Unit>(batch.shapes[++product]);
    }
    if (product == end.product && ticket - passed >= end.tile) return;
    tiles.multiply(batch, product, ticket - passed);
  }
}

/// Split-K, for products with long sums and too few tiles to fill the GPU. A block adds `depth`
/// terms to one tile of C, which starts as zeros.
template <class Unit>
__global__ void __launch_bounds__(kBatchThreads, kBlocksPerSm<Unit>)
    split_k_kernel(DeviceBatch batch, int depth, const std::int64_t* starts) {
  const ProductView view = batch.piece(blockIdx.x, {Unit::kSide, Unit::kSide, depth}, starts);
  Unit::multiply(view.a, view.b,
                 [&](int r, int s, double value) { atomicAdd(&view.c(r, s), value); });
}

}  // namespace gpubench
