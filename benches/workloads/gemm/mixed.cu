// Products whose matrices are on the device, and their error against fp64.
#include <cmath>
#include <limits>

#include "benches/workloads/common/product_check.cuh"
#include "benches/workloads/gemm/cutoff.cuh"
#include "benches/workloads/gemm/product.hpp"
#include "benches/workloads/gemm/split.cuh"

namespace gpubench {
namespace {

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

/// Zero for an element above the threshold.
struct Squared {
  GemmInput input;
  double threshold = INFINITY;
  __device__ double operator()(std::int64_t index) const {
    const double value = input(index);
    return fabs(value) <= threshold ? value * value : 0;
  }
};

struct IsLarge {
  GemmInput input;
  double threshold;
  __device__ gpu::Sum operator()(std::int64_t index) const {
    return fabs(input(index)) > threshold ? 1 : 0;
  }
};

/// An element's error is taken over the root of its terms' squares, which is the size to expect of
/// it.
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

/// The roundings of a sum of n terms mostly cancel.
template <class T>
double most_rounding(std::int64_t n) {
  return 8 * std::numeric_limits<T>::epsilon() * (16 + std::sqrt(n));
}

template <class T>
Outcome judge(const Timing& timing, const Product& product, std::uint64_t seed,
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

  // Only the terms that the method takes in low precision may be rounded so. tf32 may cut both
  // operands to 10 bits, which does not cancel.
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

/// Times `multiply`, whose operands are freed before the check needs the room.
template <class T, class Multiply>
Timing measure(Harness& harness, const Product& product, const Square<T>& c,
               const Multiply& multiply) {
  const Square<T> a(product.n, product.input(harness.seed(), 0));
  const Square<T> b(product.n, product.input(harness.seed(), 1));
  return product.measure(
      harness, [&] { multiply(a.view, b.view, c.view); }, [&] { c.memory.poison(); });
}

Outcome run_fp64(Harness& harness, const Product& product) {
  const Square<double> a(product.n, product.input(harness.seed(), 0));
  const Square<double> b(product.n, product.input(harness.seed(), 1));
  const Square<double> c(product.n);
  const Timing timing = product.measure(
      harness, [&] { gpu::blas<double>().multiply(1, a.view, b.view, 0, c.view); },
      [&] { c.memory.poison(); });
  return {timing, check_product(a.view, b.view, c.view, harness.seed())};
}

Outcome run_cutoff(Harness& harness, Product product) {
  // What the kernel for the large elements manages, beside the peak of a dense product.
  constexpr double kSparseSlowdown = 200;
  const std::int64_t n = product.n;
  const double large_share =
      static_cast<double>(
          gpu::sum(n * n, IsLarge{product.input(harness.seed(), 0), product.threshold})) /
      static_cast<double>(n * n);
  product.least_seconds *= 1 + kSparseSlowdown * large_share;
  harness.require_time(product.least_seconds);
  const Square<double> c(n);
  const Timing timing = measure(harness, product, c, CutoffProduct(n, product.threshold));
  Outcome outcome = judge(timing, product, harness.seed(), c);
  outcome.metrics.set("large_share", large_share);
  return outcome;
}

Outcome run_single(Harness& harness, const Product& product) {
  using Matrix = MatrixView<float>;
  const Square<float> c(product.n);
  const auto by_vendor = [&](Matrix a, Matrix b, Matrix sums) {
    product.method == GemmMethod::tf32 ? gpu::special_products().multiply_tf32(a, b, 0, sums)
                                       : gpu::blas<float>().multiply(1, a, b, 0, sums);
  };
  const Timing timing = product.method == GemmMethod::split
                            ? measure(harness, product, c, SplitProduct(product.n))
                            : measure(harness, product, c, by_vendor);
  return judge(timing, product, harness.seed(), c);
}

}  // namespace

Outcome run_resident(Harness& harness, const Product& product) {
  gpu::blas<double>();
  switch (product.method) {
    case GemmMethod::fp64: return run_fp64(harness, product);
    case GemmMethod::cutoff: return run_cutoff(harness, product);
    default: return run_single(harness, product);
  }
}

}  // namespace gpubench
