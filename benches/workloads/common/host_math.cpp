#include "benches/workloads/common/host_math.hpp"

// Eigen allocates inside its own parallel regions, where an exception would end the process.
#define EIGEN_DONT_PARALLELIZE

#include <omp.h>

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <exception>

#include "common/base/rounding.hpp"

namespace gpubench::host {
namespace {

template <class T>
auto to_eigen(MatrixView<T> matrix) {
  return Eigen::Map<Eigen::MatrixX<T>, 0, Eigen::OuterStride<>>(
      matrix.data, matrix.rows, matrix.columns, Eigen::OuterStride<>(matrix.stride));
}

}  // namespace

void in_parallel(std::int64_t count, const std::function<void(std::int64_t, std::int64_t)>& work) {
  const std::int64_t each = std::max<std::int64_t>(divide_up(count, thread_count()), 1);
  std::exception_ptr failure;
#pragma omp parallel for schedule(static)
  for (std::int64_t first = 0; first < count; first += each) {
    try {
      work(first, std::min(each, count - first));
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void multiply(MatrixView<double> a, MatrixView<double> b, MatrixView<double> c) {
  in_parallel(c.columns, [&](std::int64_t first, std::int64_t width) {
    to_eigen(c.column_block(first, width)).noalias() =
        to_eigen(a) * to_eigen(b.column_block(first, width));
  });
}

void multiply(CsrView<double> a, std::span<const double> x, std::span<double> y,
              std::span<double> magnitudes) {
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> matrix(
      a.rows, a.columns, a.nonzeros, a.row_starts, a.column_of, a.values);
  const Eigen::Map<const Eigen::VectorXd> vector(x.data(), a.columns);
#pragma omp parallel for schedule(static)
  for (int row = 0; row < a.rows; ++row) {
    y[row] = matrix.row(row).dot(vector);
    // The terms are scaled so that their squares neither overflow nor underflow.
    const auto terms = matrix.row(row).cwiseProduct(vector.transpose());
    const double scale = terms.cwiseAbs().sum();
    magnitudes[row] = scale > 0 && std::isfinite(scale) ? scale * (terms / scale).norm() : scale;
  }
}

template <class T>
void solve_lower(MatrixView<T> l, MatrixView<T> b) {
  in_parallel(b.columns, [&](std::int64_t first, std::int64_t width) {
    auto part = to_eigen(b.column_block(first, width));
    to_eigen(l).template triangularView<Eigen::Lower>().solveInPlace(part);
  });
}

template void solve_lower(MatrixView<float>, MatrixView<float>);
template void solve_lower(MatrixView<double>, MatrixView<double>);

int thread_count() { return omp_get_max_threads(); }

}  // namespace gpubench::host
