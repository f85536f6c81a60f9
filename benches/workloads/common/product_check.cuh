// Freivalds' check of c = a b, which only reads each matrix once: c v must equal a (b v), for a
// random vector v of ones and minus ones. Every element of c affects the result.
#pragma once

#include <limits>

#include "common/base/matrix_view.hpp"
#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"

namespace gpubench {

/// An element of a matrix-vector product. The sum of its squared terms sets its tolerance.
struct Projection {
  double value;
  double squares;

  __device__ explicit operator double() const { return value; }
};

struct Signs {
  RandomWords random;
  __device__ Projection operator()(std::int64_t index) const {
    return {random(index) % 2 == 0 ? 1.0 : -1.0, 1};
  }
};

template <class T, class Result = Projection>
struct Project {
  MatrixView<T> matrix;
  const Projection* vector;

  __device__ Result operator()(std::int64_t row) const {
    Projection sum{0, 0};
#pragma unroll 16
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      const double element = matrix(row, column);
      sum.value += element * vector[column].value;
      sum.squares += element * element * vector[column].squares;
    }
    return static_cast<Result>(sum);
  }
};

template <class T>
struct ProjectWithTolerance {
  Project<T> project;
  double rounding;

  __device__ gpu::Near operator()(std::int64_t row) const {
    const Projection exact = project(row);
    return {exact.value, rounding * sqrt(exact.squares)};
  }
};

template <class T>
Check check_product(MatrixView<T> a, MatrixView<T> b, MatrixView<T> c, std::uint64_t seed) {
  const gpu::Buffer<Projection> v(b.columns);
  const gpu::Buffer<Projection> bv(b.rows);
  const gpu::Buffer<double> cv(c.rows);
  gpu::fill(v, Signs{{seed, 9}});
  gpu::fill(bv, Project<T>{b, v.data()});
  gpu::fill(cv, Project<T, double>{c, v.data()});
  const double rounding = 8 * std::numeric_limits<T>::epsilon() * std::sqrt(b.rows + b.columns);
  return gpu::check_equal("each row of the product times random signs", cv,
                          ProjectWithTolerance<T>{{a, bv.data()}, rounding});
}

}  // namespace gpubench
