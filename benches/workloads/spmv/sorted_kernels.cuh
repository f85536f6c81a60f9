// Computes y = a x from a reordered copy of the entries. A block takes a band of rows, keeps their
// sums in shared memory, and reads the band's entries sorted by column. So the lanes of a warp
// share cache lines of x even where no two entries of a row do.
#pragma once

#include <algorithm>
#include <climits>

#include "benches/workloads/common/block_sums.cuh"
#include "benches/workloads/spmv/complex_primitives.cuh"
#include "benches/workloads/spmv/csr.hpp"

namespace gpubench {

inline constexpr int kBandThreads = 1024;
/// Extra accumulators that long rows are spread over. They precede the rows' own in shared memory.
inline constexpr int kSpareSums = 256;

template <class T>
struct SortedBands {
  const Piece* bands;
  int* column_of;
  std::uint16_t* sum_of;
  T* values;
  int* spare_owners;  ///< For each band, the row sum that each spare sum is added to.
};

/// Chooses an entry's accumulator. Each spare sum belongs to a range of the band's entries. A long
/// row rotates among the spare sums whose ranges it covers, or its atomics would all serialise.
class SumChooser {
 public:
  __device__ SumChooser(const int* row_starts, Piece band)
      : starts_(row_starts + band.first_row),
        band_(band),
        stretch_(std::max(band.entries / kSpareSums + 1, 256)) {}

  [[nodiscard]] __device__ int sum_of(int entry) const {
    const int row = row_of(entry);
    const int first = (starts_[row] - band_.first_entry + stretch_ - 1) / stretch_;
    const int covered = (starts_[row + 1] - band_.first_entry) / stretch_ - first;
    return covered > 0 ? first + entry % covered : kSpareSums + row;
  }

  [[nodiscard]] __device__ int owner_of(int spare) const {
    return kSpareSums + row_of(spare * stretch_);
  }

 private:
  [[nodiscard]] __device__ int row_of(int entry) const {
    int row = 0;
    for (int end = band_.rows; end - row > 1;) {
      const int middle = (row + end) / 2;
      (starts_[middle] - band_.first_entry <= entry ? row : end) = middle;
    }
    return row;
  }

  const int* starts_;
  Piece band_;
  int stretch_;
};

/// A counting sort of each band, into as many ranges of columns as shared memory has counters for.
template <class T>
__global__ void __launch_bounds__(kPlanThreads)
    sort_bands_kernel(CsrView<T> a, SortedBands<T> sorted, int counters_per_thread) {
  __shared__ int lowest;
  __shared__ int highest;
  const Piece band = sorted.bands[blockIdx.x];
  const int* const columns = a.column_of + band.first_entry;
  int* const counters = gpu::shared_memory<int>();
  int* const mine = counters + threadIdx.x * counters_per_thread;
  for (int i = 0; i < counters_per_thread; ++i) mine[i] = 0;
  if (threadIdx.x == 0) {
    lowest = INT_MAX;
    highest = 0;
  }
  __syncthreads();
  for (int k = threadIdx.x; k < band.entries; k += kPlanThreads) {
    atomicMin(&lowest, columns[k]);
    atomicMax(&highest, columns[k]);
  }
  __syncthreads();

  const int width = (highest - lowest) / (kPlanThreads * counters_per_thread) + 1;
  const auto count = [&](int k) { return atomicAdd(counters + (columns[k] - lowest) / width, 1); };
  for (int k = threadIdx.x; k < band.entries; k += kPlanThreads) count(k);
  __syncthreads();
  int total = 0;
  for (int i = 0; i < counters_per_thread; ++i) total += mine[i];
  int end = band.first_entry + static_cast<int>(sum_in_block(total).inclusive_sum);
  for (int i = counters_per_thread - 1; i >= 0; --i) mine[i] = end -= mine[i];
  __syncthreads();

  const SumChooser chooser(a.row_starts, band);
  for (int k = threadIdx.x; k < band.entries; k += kPlanThreads) {
    const int place = count(k);
    sorted.column_of[place] = columns[k];
    sorted.sum_of[place] = chooser.sum_of(k);
    sorted.values[place] = a.values[band.first_entry + k];
  }
  if (threadIdx.x < kSpareSums)
    sorted.spare_owners[blockIdx.x * kSpareSums + threadIdx.x] = chooser.owner_of(threadIdx.x);
}

/// A thread's next few entries, which are prefetched while it waits for the current ones' x.
template <class T>
struct BandEntries {
  static constexpr int kCount = 16 / sizeof(T);

  __device__ BandEntries(const SortedBands<T>& a, int first, int end) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      const int k = first + i * kBandThreads;
      column[i] = k < end ? gpu::load_once(a.column_of + k) : 0;
      sum[i] = k < end ? gpu::load_once(a.sum_of + k) : -1;
      value[i] = k < end ? gpu::load_once(a.values + k) : 0;
    }
  }

  int column[kCount];
  int sum[kCount];
  T value[kCount];
};

template <class T>
__global__ void __launch_bounds__(kBandThreads)
    sorted_kernel(SortedBands<T> a, const T* __restrict__ x, T* __restrict__ y) {
  constexpr int kCount = BandEntries<T>::kCount;
  const Piece band = a.bands[blockIdx.x];
  const int end = band.first_entry + band.entries;
  T* const sums = gpu::shared_memory<T>();
  BandEntries<T> next(a, band.first_entry + threadIdx.x, end);
  for (int i = threadIdx.x; i < kSpareSums + band.rows; i += kBandThreads) sums[i] = 0;
  __syncthreads();

  for (int k = band.first_entry + threadIdx.x; k < end; k += kCount * kBandThreads) {
    const BandEntries<T> now = next;
    T from_x[kCount];
#pragma unroll
    for (int i = 0; i < kCount; ++i) from_x[i] = x[now.column[i]];
    next = BandEntries<T>(a, k + kCount * kBandThreads, end);
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      if (now.sum[i] >= 0) gpu::accumulate(sums + now.sum[i], now.value[i] * from_x[i]);
    }
  }
  __syncthreads();

  if (threadIdx.x < kSpareSums && sums[threadIdx.x] != 0)
    gpu::accumulate(sums + a.spare_owners[blockIdx.x * kSpareSums + threadIdx.x],
                    sums[threadIdx.x]);
  __syncthreads();
  for (int row = threadIdx.x; row < band.rows; row += kBandThreads)
    gpu::store_once(y + band.first_row + row, sums[kSpareSums + row]);
}

}  // namespace gpubench
