// Measures a product's error relative to fp64, and checks that its method's rounding explains it.
#pragma once

#include <cmath>
#include <limits>

#include "benches/workloads/common/product_check.cuh"
#include "benches/workloads/gemm/product.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {

template <class T>
struct Square {
  explicit Square(std::int64_t n) : memory(n * n), view{memory.data(), n, n} {}
  template <class ValueAt>
  Square(std::int64_t n, ValueAt value_at) : Square(n) {
    gpu::fill(memory, value_at);
  }

  gpu::Buffer<T> memory;
  MatrixView<T> view;
};

/// Gives an input element's square, or zero if the element is above the threshold.
struct Squared {
  GemmInput input;
  double threshold = INFINITY;
  __device__ double operator()(std::int64_t index) const {
    const double value = input(index);
    return fabs(value) <= threshold ? value * value : 0;
  }
};

/// An element's error is divided by the 2-norm of its terms, which is the element's expected size.
template <class T, int Power>
struct RelativeError {
  const T* actual;
  const double* exact;
  const double* squares;

  __device__ double operator()(std::int64_t index) const {
    const double error = (actual[index] - exact[index]) / sqrt(squares[index]);
    return Power == 1 ? error : error * error;
  }
};

struct WithinError {
  const double* exact;
  const double* squared_tolerances;

  __device__ gpu::Near operator()(std::int64_t index) const {
    return {exact[index], sqrt(squared_tolerances[index])};
  }
};

/// The tolerance grows as sqrt(n), because the rounding errors of n terms mostly cancel.
template <class T>
double most_rounding(std::int64_t n) {
  return 8 * std::numeric_limits<T>::epsilon() * (16 + std::sqrt(n));
}

template <class T>
Outcome judge_accuracy(const Timing& timing, const Product& product, std::uint64_t seed,
                       const Square<T>& c) {
  const std::int64_t n = product.n;
  const Square<double> a(n);
  const Square<double> b(n);
  const auto multiply = [&](auto element_of, double alpha, double beta,
                            const Square<double>& sums) {
    gpu::fill(a.memory, element_of(product.input(seed, 0)));
    gpu::fill(b.memory, element_of(product.input(seed, 1)));
    gpu::blas<double>().multiply(alpha, a.view, b.view, beta, sums.view);
  };
  const Square<double> exact(n);
  const Square<double> squares(n);
  multiply([](GemmInput input) { return input; }, 1, 0, exact);
  const Check of_reference = check_product(a.view, b.view, exact.view, seed);
  multiply([](GemmInput input) { return Squared{input}; }, 1, 0, squares);
  const auto sum =
      gpu::sum<double>(n * n, RelativeError<T, 2>{c.view.data, exact.view.data, squares.view.data});
  const double largest =
      gpu::largest(n * n, RelativeError<T, 1>{c.view.data, exact.view.data, squares.view.data});

  // Only terms that the method computes in low precision get the low-precision tolerance. tf32 may
  // truncate both operands to 10 bits, and those errors do not cancel.
  const double low = product.method == GemmMethod::tf32 ? 0x1p-6 : most_rounding<float>(n);
  const double threshold = product.method == GemmMethod::cutoff ? product.threshold : INFINITY;
  multiply([=](GemmInput input) { return Squared{input, threshold}; }, low * low,
           std::pow(most_rounding<double>(n), 2), squares);
  Outcome outcome(
      timing, gpu::check_equal("every element against fp64, within the method's rounding", c.memory,
                               WithinError{exact.view.data, squares.view.data}) +
                  of_reference);
  outcome.metrics = {{"error", std::sqrt(sum) / static_cast<double>(n)}, {"max_error", largest}};
  return outcome;
}

}  // namespace gpubench
