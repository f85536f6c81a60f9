// Judges a triangular solve by its scaled residual, as LAPACK's tests do.
#pragma once

#include <algorithm>
#include <limits>

#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/vendor_math.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

template <class T>
struct RowSums {
  MatrixView<T> l;

  __device__ double operator()(std::int64_t row) const {
    double sum = 0;
#pragma unroll 16
    for (std::int64_t column = 0; column <= row; ++column) sum += fabs(l(row, column));
    return sum;
  }
};

template <class T>
struct SolveResiduals {
  const T* product;
  RandomReals<T> b;
  __device__ double operator()(std::int64_t index) const { return product[index] - b(index); }
};

template <class T>
Outcome check_residual(const Timing& timing, MatrixView<T> l, const gpu::Buffer<T>& x,
                       RandomReals<T> b) {
  constexpr double kLapackThreshold = 30;
  // A correct X is far below this cap, which keeps a wrong X from widening its own tolerance.
  constexpr double kLargestX = 8;
  const gpu::Buffer<T> product(x.size());
  gpu::blas<T>().multiply_lower(l, {x.data(), l.rows, l.rows}, {product.data(), l.rows, l.rows});
  const double scale = std::numeric_limits<T>::epsilon() / 2 * gpu::largest(l.rows, RowSums<T>{l}) *
                       std::min(kLargestX, gpu::largest(x.size(), gpu::Repeating(x)));
  Outcome outcome(timing, gpu::check_near("every element of L X, within a scaled residual of 30",
                                          product, b, kLapackThreshold * scale));
  outcome.metrics.set("scaled_residual",
                      gpu::largest(x.size(), SolveResiduals<T>{product.data(), b}) / scale);
  return outcome;
}

}  // namespace gpubench
