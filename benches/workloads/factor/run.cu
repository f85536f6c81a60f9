#include "benches/workloads/factor/inputs.hpp"
#include "benches/workloads/factor/residuals.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/stream.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {
namespace {

template <class T>
struct OneNorm {
  FactorBatch<T> batch;

  __device__ double operator()(std::int64_t index) const {
    double norm = 0;
    for (int column = 0; column < batch.n; ++column) {
      double sum = 0;
      for (int row = 0; row < batch.n; ++row) sum += fabs(batch.matrix(index)(row, column));
      norm = fmax(norm, sum);
    }
    return norm;
  }
};

/// Gives n + 1 residuals for each matrix: one for each column, and then one for its solution.
template <class T>
struct AllResiduals {
  FactorBatch<T> before;
  FactorBatch<T> after;
  FactorInputs<T> inputs;
  const double* norms;
  bool by_vendor;
  bool is_upper_cholesky;

  __device__ float operator()(std::int64_t item) const {
    const std::int64_t index = item / (before.n + 1);
    const int column = static_cast<int>(item % (before.n + 1));
    const bool is_faulty = inputs.faulty_column(index) != 0;
    const Residuals<T> residuals(before, after, index, norms[index]);
    if (column == before.n) return before.solves && !is_faulty ? residuals.of_solution() : 0;
    // On a faulty matrix LAPACK completes every factorisation but Cholesky, and cuBLAS does not.
    // Its gels also returns no taus. These factors cannot be checked.
    if (is_faulty && (by_vendor || before.method == Factorisation::cholesky)) return 0;
    if (by_vendor && before.method == Factorisation::qr && before.solves) return 0;
    return residuals.of_factors(column, is_upper_cholesky);
  }
};

template <class T>
struct ExpectedInfo {
  FactorInputs<T> inputs;
  __device__ int operator()(std::int64_t index) const { return inputs.expected_info(index); }
};

template <class T>
struct EvenlySpaced {
  T* first;
  std::int64_t step;
  __device__ T* operator()(std::int64_t index) const { return first + index * step; }
};

template <class T>
class Factoring {
 public:
  Factoring(const FactorJob& job, std::uint64_t seed) : job_(job), inputs_{job, {{seed, 0}}} {
    gpu::fill(original_, inputs_);
    gpu::fill(original_sides_, RandomReals<T>{{seed, 1}});
  }

  [[nodiscard]] FactorBatch<T> batch() const {
    return {job_,         matrices_.data(), right_sides_.data(),
            taus_.data(), pivots_.data(),   info_.data()};
  }

  void reset() const {
    taus_.poison();
    pivots_.poison();
    info_.poison();
    gpu::copy_async(right_sides_.data(), original_sides_.data(), right_sides_.bytes());
    gpu::copy_async(matrices_.data(), original_.data(), matrices_.bytes());
  }

  /// Cholesky has two candidates: the lower triangle, and then the upper one.
  [[nodiscard]] std::vector<Launch> vendor_launches() const {
    if (job_.method == Factorisation::bidiag) return {loop_of_bidiagonals()};
    const std::int64_t n = job_.n;
    gpu::fill(matrix_pointers_, EvenlySpaced<T>{matrices_.data(), n * n});
    gpu::fill(side_pointers_, EvenlySpaced<T>{right_sides_.data(), n});
    gpu::fill(tau_pointers_, EvenlySpaced<T>{taus_.data(), job_.taus_each()});
    const gpu::PointerBatch<T> pointers{job_.n,
                                        job_.count,
                                        matrix_pointers_.data(),
                                        side_pointers_.data(),
                                        tau_pointers_.data(),
                                        pivots_.data(),
                                        info_.data()};
    const bool solves = job_.solves;
    if (job_.method == Factorisation::lu)
      return {each_repeat([=, &blas = gpu::blas<T>()](StreamRef) { blas.lu(pointers, solves); })};
    if (job_.method == Factorisation::qr)
      return {each_repeat([=, &blas = gpu::blas<T>()](StreamRef) { blas.qr(pointers, solves); })};
    const gpu::Lapack<T>& lapack = gpu::lapack<T>();
    return {each_repeat([=, &lapack](StreamRef) { lapack.cholesky(pointers, false, solves); }),
            each_repeat([=, &lapack](StreamRef) { lapack.cholesky(pointers, true, solves); })};
  }

  [[nodiscard]] Outcome judge(const Timing& timing, bool by_vendor, bool is_upper_cholesky) const {
    const FactorBatch<T> before{job_, original_.data(), original_sides_.data()};
    const gpu::Buffer<double> norms(job_.count);
    const gpu::Buffer<float> residuals(rows_ + job_.count);
    gpu::fill(norms, OneNorm<T>{before});
    gpu::fill(residuals, AllResiduals<T>{before, batch(), inputs_, norms.data(), by_vendor,
                                         is_upper_cholesky});
    Check check = gpu::check_near("each matrix's scaled residuals, under 30", residuals,
                                  gpu::Constant<double>{0}, kMostResidual);
    if (job_.writes_info(by_vendor))
      check = check + gpu::check_equal("its flag", info_, ExpectedInfo<T>{inputs_});
    Outcome outcome(timing, check);
    outcome.metrics.set("scaled_residual",
                        gpu::largest(residuals.size(), gpu::Repeating(residuals)));
    return outcome;
  }

 private:
  [[nodiscard]] Launch loop_of_bidiagonals() const {
    const gpu::Lapack<T>& lapack = gpu::lapack<T>();
    const auto scratch = std::make_shared<gpu::Buffer<T>>(lapack.bidiagonal_scratch(job_.n));
    return each_repeat([&lapack, scratch, all = batch()](StreamRef) {
      for (std::int64_t i = 0; i < all.count; ++i)
        lapack.bidiagonalise(all.matrix(i), all.taus + i * all.taus_each(), scratch->data(),
                             all.info + i);
    });
  }

  FactorJob job_;
  FactorInputs<T> inputs_;
  std::int64_t rows_ = std::int64_t{job_.count} * job_.n;
  gpu::Buffer<T> original_{rows_ * job_.n};
  gpu::Buffer<T> matrices_{rows_ * job_.n};
  gpu::Buffer<T> original_sides_{rows_};
  gpu::Buffer<T> right_sides_{rows_};
  gpu::Buffer<T> taus_{2 * rows_};
  gpu::Buffer<int> pivots_{rows_};
  gpu::Buffer<int> info_{job_.count};
  gpu::Buffer<T*> matrix_pointers_{job_.count};
  gpu::Buffer<T*> side_pointers_{job_.count};
  gpu::Buffer<T*> tau_pointers_{job_.count};
};

template <class T>
Outcome run(Harness& harness, const FactorJob& job, bool by_vendor) {
  const Factoring<T> factoring(job, harness.seed());
  const Untimed untimed{.reset = [&] { factoring.reset(); }};
  const std::vector<Launch> launches =
      by_vendor ? factoring.vendor_launches()
                : std::vector{each_repeat([&](StreamRef) { launch_factor(factoring.batch()); })};
  const std::size_t best = harness.fastest(launches, untimed);
  const Timing timing = harness.measure(launches[best], {.most_samples = 5}, untimed);
  return factoring.judge(timing, by_vendor, best == 1);
}

}  // namespace

Outcome run_factor(Harness& harness, const FactorJob& job, Arithmetic type, bool by_vendor) {
  return (type == Arithmetic::fp32 ? run<float> : run<double>)(harness, job, by_vendor);
}

}  // namespace gpubench
