#include <omp.h>

#include <algorithm>
#include <cmath>

#include "benches/workloads/spmv/kernels.hpp"

namespace gpubench {
namespace {

template <class T>
void multiply(const Csr& a, const T* values, const T* x, T* y) {
#pragma omp parallel for schedule(runtime)
  for (int row = 0; row < a.rows; ++row) {
    T sum = 0;
    for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k)
      sum += values[k] * x[a.column_of[k]];
    y[row] = sum;
  }
}

template <class T>
Outcome measure(Harness& harness, SparseProblem& problem) {
  const std::vector<T>& values = problem.values<T>();
  const std::vector<T> x = problem.x<T>();
  std::vector<T> y(problem.matrix().rows);
  const Timing timing =
      harness.measure(each_repeat([&](StreamRef) {
                        multiply(problem.matrix(), values.data(), x.data(), y.data());
                      }),
                      {.most_samples = 5}, {.poison = [&] { std::ranges::fill(y, T{NAN}); }});
  Outcome outcome(timing, problem.check(y));
  outcome.metrics.set("host_threads", std::int64_t{omp_get_max_threads()});
  return outcome;
}

}  // namespace

Outcome run_on_host(Harness& harness, SparseProblem& problem, const SpmvRun& run) {
  constexpr int kRowsPerClaim = 256;
  if (run.kernel == SpmvKernel::host_static) {
    omp_set_schedule(omp_sched_static, 0);
  } else {
    omp_set_schedule(omp_sched_dynamic, kRowsPerClaim);
  }
  return with_value_type(problem.matrix(), run.type,
                         [&]<class T>(T) { return measure<T>(harness, problem); });
}

}  // namespace gpubench
