// A team is the threads that share one matrix: a power of two of them, at least one for each row.
#pragma once

#include <algorithm>
#include <bit>

#include "benches/workloads/factor/batch.hpp"
#include "common/base/rounding.hpp"
#include "common/gpu/primitives.cuh"

namespace gpubench {

inline constexpr int kFactorThreads = 64;
/// A line (a row or a column) is read and written in chunks of this many elements.
inline constexpr int kRun = 8;

/// A team's shared memory: two alternating broadcast lines, the taus, the matrix, and an optional
/// scratch line.
struct TeamLayout {
  TeamLayout(int n, int real_bytes, int spare_lines)
      : size(static_cast<int>(std::bit_ceil<unsigned>(n))),
        line(std::max(size, kRun)),
        stride(n | 1),
        // The size is odd, so that the teams of a warp start in different banks.
        vectors(static_cast<int>(
            divide_up(((3 + spare_lines) * line + stride * n) * real_bytes, 16) | 1)) {}

  int size;
  int line;
  int stride;
  int vectors;
};

/// All teams of a block must take the same steps, since they share its barrier.
template <class T>
class Team {
 public:
  __device__ Team(const FactorBatch<T>& batch, TeamLayout layout)
      : n(batch.n),
        lane(threadIdx.x % layout.size),
        index(std::min<int>(gpu::thread_index() / layout.size, batch.count - 1)),
        writes_output(gpu::thread_index() / layout.size < batch.count && lane < n),
        layout_(layout),
        memory_(reinterpret_cast<T*>(gpu::shared_memory<gpu::Words<128>>() +
                                     threadIdx.x / layout.size * layout.vectors)) {}

  __device__ T& at(int row, int column) const {
    return memory_[3 * layout_.line + row + column * layout_.stride];
  }
  __device__ T& tau(int k) const { return memory_[2 * layout_.line + k]; }

  [[nodiscard]] __device__ T* spare_line() const {
    return memory_ + layout_.vectors * (16 / sizeof(T)) - layout_.line;
  }

  /// Returns the other broadcast line. It is free if there has been a barrier since the last call.
  __device__ T* next_line() {
    turn_ ^= layout_.line;
    return memory_ + turn_;
  }

  /// All-reduce: every thread of the team gets the combined value.
  template <class Value, class Combine>
  __device__ Value reduce(Value value, Combine combine) const {
    const int in_warp = threadIdx.x % gpu::kWarpSize;
#pragma unroll
    for (int distance = 1; distance < gpu::kWarpSize; distance *= 2) {
      if (distance >= layout_.size) break;
      value = combine(value, gpu::shuffle(value, in_warp ^ distance));
    }
    if (layout_.size <= gpu::kWarpSize) return value;
    __shared__ Value of_warp[2];
    __syncthreads();
    if (in_warp == 0) of_warp[threadIdx.x / gpu::kWarpSize] = value;
    __syncthreads();
    return combine(of_warp[0], of_warp[1]);
  }

  __device__ void load(const FactorBatch<T>& batch) const {
    const T* const row = batch.matrix(index).data + lane;
    if (lane < n) {
#pragma unroll 16
      for (int column = 0; column < n; ++column)
        at(lane, column) = gpu::load_once(row + column * n);
    }
    __syncthreads();
  }

  /// Stores the first `columns` elements of this thread's row as row `position` of the result.
  __device__ void store(const FactorBatch<T>& batch, int position, int columns) const {
    T* const row = batch.matrix(index).data + position;
    if (!writes_output) return;
#pragma unroll 8
    for (int column = 0; column < columns; ++column) row[column * n] = at(lane, column);
  }

  int n;
  int lane;
  int index;
  bool writes_output;  ///< Teams past the batch's end repeat its last matrix, and write nothing.

 private:
  TeamLayout layout_;
  T* memory_;
  int turn_ = 0;
};

/// What is left of a thread's row or column, in registers. Each step uses up the first element and
/// moves the others forward, so the loop over the steps need not be unrolled.
template <class T, int N>
class Remainder {
  static constexpr int kPerVector = 16 / sizeof(T);
  struct alignas(16) Vector {
    T element[kPerVector];
  };

 public:
  template <class ElementAt>
  __device__ Remainder(int length, ElementAt element_at) {
#pragma unroll
    for (int i = 0; i < N; ++i) elements_[i] = i < length ? element_at(i) : 0;
  }

  [[nodiscard]] __device__ T first() const { return elements_[0]; }

  [[nodiscard]] __device__ T one_norm() const {
    T sum = 0;
#pragma unroll
    for (const T element : elements_) sum += fabs(element);
    return sum;
  }

  __device__ void publish(T* line, int length) const {
    for_each_run(length, [&](int start) {
#pragma unroll
      for (int i = start; i < start + kRun; i += kPerVector) {
        Vector vector;
#pragma unroll
        for (int j = 0; j < kPerVector; ++j) vector.element[j] = elements_[i + j];
        *reinterpret_cast<Vector*>(line + i) = vector;
      }
    });
  }

  /// Calls `visit(mine, theirs)` for each element but the first.
  template <class Visit>
  __device__ void pair_with(const T* line, int length, Visit visit) const {
    for_each_run(length, [&](int start) {
      read_run(line, start, [&](int i, T theirs) { visit(elements_[i], theirs); });
    });
    // Without this clobber, the compiler keeps the line in extra registers for the next pass.
    asm volatile("" ::: "memory");
  }

  /// Subtracts `factor` times the line, and drops the first element.
  __device__ void eliminate(T factor, const T* line, int length) {
    for_each_run(length, [&](int start) {
      read_run(line, start,
               [&](int i, T theirs) { elements_[i - 1] = elements_[i] - factor * theirs; });
      elements_[start + kRun - 1] = 0;
    });
  }

  /// Like `eliminate`, but shuffles the line from another lane of the warp.
  __device__ void eliminate_by_lane(T factor, int lane, int length) {
    constexpr int kShortRun = 4;
    for_each_run<kShortRun>(length, [&](int start) {
#pragma unroll
      for (int i = std::max(start, 1); i < start + kShortRun; ++i)
        elements_[i - 1] = elements_[i] - factor * gpu::shuffle(elements_[i], lane);
    });
  }

 private:
  template <int Run = kRun, class Visit>
  __device__ static void for_each_run(int length, Visit visit) {
#pragma unroll
    for (int start = 0; start < N; start += Run) {
      if (start == 0 || start < length) visit(start);
    }
  }

  template <class Visit>
  __device__ static void read_run(const T* line, int start, Visit visit) {
#pragma unroll
    for (int i = start; i < start + kRun; i += kPerVector) {
      const Vector vector = *reinterpret_cast<const Vector*>(line + i);
#pragma unroll
      for (int j = 0; j < kPerVector; ++j) {
        if (i + j > 0) visit(i + j, vector.element[j]);
      }
    }
  }

  T elements_[N];
};

}  // namespace gpubench
