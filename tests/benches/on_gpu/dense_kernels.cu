#include "tests/benches/on_gpu/dense_kernels.hpp"

#include "benches/workloads/batched_gemm/operands.cuh"
#include "benches/workloads/gemm/accuracy.cuh"
#include "benches/workloads/gemm/split.cuh"
#include "benches/workloads/trsm/residual.cuh"

namespace gpubench::testing {
namespace {

template <class T>
void upload(const gpu::Buffer<T>& to, const std::vector<T>& from) {
  gpu::copy_async(to.data(), from.data(), to.bytes());
  gpu::wait_for_device();
}

}  // namespace

template <class T>
Factors<T> reflect_on_gpu(const FactorJob& job, const std::vector<T>& matrices) {
  const gpu::Buffer factors(matrices);
  const gpu::Buffer<T> taus(job.count * job.taus_each());
  taus.poison();
  launch_factor(FactorBatch<T>{job, factors.data(), nullptr, taus.data()});
  return {factors.download(), taus.download()};
}

template <class T>
Check check_solve(std::int64_t n, const std::vector<T>& l, const std::vector<T>& x,
                  RandomReals<T> b) {
  const gpu::Buffer triangle(l);
  return check_residual<T>({}, {triangle.data(), n, n}, gpu::Buffer(x), b).check;
}

Check check_batch(const std::vector<Shape>& shapes, std::uint64_t seed,
                  const std::vector<double>& c) {
  const Operands operands(shapes, seed);
  upload(operands.c(), c);
  return operands.check();
}

std::vector<float> multiply_split(const Product& product, std::uint64_t seed) {
  const Square<float> a(product.n, product.input(seed, 0));
  const Square<float> b(product.n, product.input(seed, 1));
  const Square<float> c(product.n);
  const SplitProduct multiply(product.n);
  multiply(a.view, b.view, c.view);
  return c.memory.download();
}

Check check_gemm(const Product& product, std::uint64_t seed, const std::vector<float>& c) {
  const Square<float> given(product.n);
  upload(given.memory, c);
  return judge_accuracy({}, product, seed, given).check;
}

template Factors<float> reflect_on_gpu(const FactorJob&, const std::vector<float>&);
template Factors<double> reflect_on_gpu(const FactorJob&, const std::vector<double>&);
template Check check_solve(std::int64_t, const std::vector<float>&, const std::vector<float>&,
                           RandomReals<float>);
template Check check_solve(std::int64_t, const std::vector<double>&, const std::vector<double>&,
                           RandomReals<double>);

}  // namespace gpubench::testing
