// Products whose matrices are on the device.
#include "benches/workloads/common/product_check.cuh"
#include "benches/workloads/gemm/accuracy.cuh"
#include "benches/workloads/gemm/cutoff.cuh"
#include "benches/workloads/gemm/product.hpp"
#include "benches/workloads/gemm/split.cuh"

namespace gpubench {
namespace {

struct IsLarge {
  GemmInput input;
  double threshold;
  __device__ gpu::Sum operator()(std::int64_t index) const {
    return fabs(input(index)) > threshold ? 1 : 0;
  }
};

/// Times `multiply`. Its operands are freed on return, because the check needs their memory.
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
  // Roughly how much slower the kernel for large elements is than a dense product at its peak.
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
  Outcome outcome = judge_accuracy(timing, product, harness.seed(), c);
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
  return judge_accuracy(timing, product, harness.seed(), c);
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
