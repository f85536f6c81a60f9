#pragma once

#include <algorithm>

#include "benches/workloads/factor/batch.hpp"
#include "common/base/random.hpp"

namespace gpubench {

/// Generates a batch's matrices. For Cholesky they are symmetric and diagonally dominant. One
/// matrix in a thousand is faulty: it has a column of zeros, or for Cholesky a negative diagonal
/// element.
template <class T>
struct FactorInputs {
  static constexpr int kFaultPeriod = 1000;

  FactorJob job;
  RandomReals<T> random;

  /// Returns the faulty column, counted from 1 as in LAPACK, or 0 for a valid matrix.
  [[nodiscard]] constexpr int faulty_column(std::int64_t matrix) const {
    return matrix % kFaultPeriod == 1
               ? 1 + static_cast<int>((matrix / kFaultPeriod + job.n / 2) % job.n)
               : 0;
  }

  /// geqrf and gebrd report no error for a singular matrix.
  [[nodiscard]] constexpr int expected_info(std::int64_t matrix) const {
    return job.method <= Factorisation::cholesky || job.solves ? faulty_column(matrix) : 0;
  }

  constexpr T operator()(std::int64_t index) const {
    const std::int64_t n = job.n;
    const std::int64_t matrix = index / (n * n);
    const std::int64_t row = index % n;
    const std::int64_t column = index / n % n;
    const bool is_faulty = column + 1 == faulty_column(matrix);
    if (job.method != Factorisation::cholesky) return is_faulty ? 0 : random(index);
    if (row == column) return is_faulty ? -1 : static_cast<T>(n + 1) + random(index);
    return random(matrix * n * n + std::max(row, column) + std::min(row, column) * n);
  }
};

}  // namespace gpubench
