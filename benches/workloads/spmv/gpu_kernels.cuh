// Three CSR kernels for y = a x: a thread per row, a warp per row, and equal nonzeros per block.
#pragma once

#include "benches/workloads/spmv/complex_primitives.cuh"
#include "benches/workloads/spmv/csr.hpp"
#include "common/base/rounding.hpp"

namespace gpubench {

inline constexpr int kSpmvThreads = 256;

template <class T>
__global__ void __launch_bounds__(kSpmvThreads)
    row_per_thread_kernel(CsrView<T> a, const T* __restrict__ x, T* __restrict__ y) {
  const std::int64_t row = gpu::thread_index();
  if (row >= a.rows) return;
  T sum = 0;
  for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k)
    sum += a.values[k] * x[a.column_of[k]];
  gpu::store_once(y + row, sum);
}

// With 0 as the minimum blocks per SM, ptxas would spill complex numbers to raise occupancy.
template <class T>
__global__ void __launch_bounds__(kSpmvThreads, kIsComplex<T> ? 1 : 0)
    row_per_warp_kernel(CsrView<T> a, const T* __restrict__ x, T* __restrict__ y) {
  const int lane = threadIdx.x % gpu::kWarpSize;
  for (auto row = gpu::thread_index() / gpu::kWarpSize; row < a.rows;
       row += gpu::thread_count() / gpu::kWarpSize) {
    T sum = 0;
    for (int k = a.row_starts[row] + lane; k < a.row_starts[row + 1]; k += gpu::kWarpSize)
      sum += a.values[k] * x[a.column_of[k]];
    sum = gpu::warp_sum(sum);
    if (lane == 0) y[row] = sum;
  }
}

/// Combines the partial sums of a row that is split over several blocks.
template <class T>
struct SplitRows {
  T* sums;
  unsigned* arrivals;  ///< Indexed by the row's first piece. Zero between launches.

  /// Called by a warp. The last to arrive adds up all the parts, always in the same order.
  __device__ void finish(T sum, int part, int parts, T* result) const {
    const int lane = threadIdx.x % gpu::kWarpSize;
    const int first = blockIdx.x - part;
    unsigned earlier = 0;
    if (lane == 0) {
      sums[blockIdx.x] = sum;
      __threadfence();
      earlier = atomicAdd(arrivals + first, 1U);
    }
    if (gpu::shuffle(earlier, 0) != parts - 1) return;
    __threadfence();
    sum = 0;
    for (int i = lane; i < parts; i += gpu::kWarpSize) sum += sums[first + i];
    sum = gpu::warp_sum(sum);
    if (lane != 0) return;
    *result = sum;
    arrivals[first] = 0;
  }
};

template <int Threads, int PerThread>
struct BalancedConfig {
  static constexpr int kThreads = Threads;
  static constexpr int kEntriesPerThread = PerThread;
  static constexpr int kRowsPerThread = 2;
  static constexpr int kSlots = kEntriesPerThread * Threads;
  /// Loads start at a multiple of so many entries, which costs a piece some of its slots.
  static constexpr int kAlignment = 32;
  static constexpr int kEntries = kSlots - kAlignment;
  static constexpr int kRows = kRowsPerThread * Threads;
};

// Blocks get about equal numbers of entries, and read them coalesced, whatever rows they are in.
// The products go to shared memory, where a thread sums a short row and a warp sums a long one.
template <class T, class B>
__global__ void __launch_bounds__(B::kThreads)
    balanced_kernel(CsrView<T> a, const T* __restrict__ x, T* __restrict__ y, const Piece* pieces,
                    SplitRows<T> split) {
  constexpr int kLongRow = 64;
  struct Row {
    int index;
    int start;  ///< `start` and `end` index `products`, before padding.
    int end;
  };
  // Padding after every 32 elements avoids bank conflicts between rows of an even length.
  const auto padded = [](unsigned k) { return k + k / 32; };
  __shared__ T products[B::kSlots + B::kSlots / 32];
  __shared__ Row long_rows[B::kEntries / kLongRow];
  __shared__ int long_count;
  const Piece piece = pieces[blockIdx.x];
  if (threadIdx.x == 0) long_count = 0;
  __syncthreads();

  const int first_slot = piece.first_entry % B::kAlignment;
  const int end_slot = first_slot + piece.entries;
  const int origin = piece.first_entry - first_slot;
  int columns[B::kEntriesPerThread];
  T values[B::kEntriesPerThread];
#pragma unroll
  for (int i = 0; i < B::kEntriesPerThread; ++i) {
    const int k = i * B::kThreads + threadIdx.x;
    columns[i] = k < end_slot ? gpu::load_once(a.column_of + origin + k) : 0;
    values[i] = k < end_slot ? gpu::load_once(a.values + origin + k) : 0;
  }
  Row rows[B::kRowsPerThread];
#pragma unroll
  for (int i = 0; i < B::kRowsPerThread; ++i) {
    const int row = piece.first_row + std::min<int>(i * B::kThreads + threadIdx.x, piece.rows - 1);
    rows[i] = {row, gpu::load_once(a.row_starts + row) - origin,
               gpu::load_once(a.row_starts + row + 1) - origin};
  }
#pragma unroll
  for (int i = 0; i < B::kEntriesPerThread; ++i) values[i] *= x[columns[i]];
#pragma unroll
  for (int i = 0; i < B::kEntriesPerThread; ++i)
    products[padded(i * B::kThreads + threadIdx.x)] = values[i];
#pragma unroll
  for (int i = 0; i < B::kRowsPerThread; ++i) {
    if (i * B::kThreads + threadIdx.x < piece.rows && rows[i].end - rows[i].start > kLongRow)
      long_rows[atomicAdd(&long_count, 1)] = rows[i];
  }
  __syncthreads();

#pragma unroll
  for (int i = 0; i < B::kRowsPerThread; ++i) {
    if (i * B::kThreads + threadIdx.x >= piece.rows || rows[i].end - rows[i].start > kLongRow)
      continue;
    T sum = 0;
#pragma unroll 4
    for (int k = rows[i].start; k < rows[i].end; ++k) sum += products[padded(k)];
    gpu::store_once(y + rows[i].index, sum);
  }

  const int lane = threadIdx.x % gpu::kWarpSize;
  for (int i = threadIdx.x / gpu::kWarpSize; i < long_count; i += B::kThreads / gpu::kWarpSize) {
    const Row row = long_rows[i];
    T sum = 0;
    for (int k = std::max(row.start, first_slot) + lane; k < std::min(row.end, end_slot);
         k += gpu::kWarpSize)
      sum += products[padded(k)];
    sum = gpu::warp_sum(sum);
    if (row.end - row.start > B::kEntries) {
      split.finish(sum, (first_slot - row.start) / B::kEntries,
                   divide_up(row.end - row.start, B::kEntries), y + row.index);
    } else if (lane == 0) {
      y[row.index] = sum;
    }
  }
}

}  // namespace gpubench
