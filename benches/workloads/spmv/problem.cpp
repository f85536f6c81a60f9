#include "benches/workloads/spmv/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/errors.hpp"
#include "benches/workloads/common/host_math.hpp"
#include "common/random.hpp"

namespace gpubench {

SparseProblem::SparseProblem(std::shared_ptr<const Csr> matrix, std::uint64_t seed)
    : matrix_(std::move(matrix)),
      x_(matrix_->columns),
      expected_(matrix_->rows),
      magnitudes_(matrix_->rows) {
  const RandomReals<double> random{{seed, 1}};
#pragma omp parallel for
  for (int column = 0; column < matrix_->columns; ++column) x_[column] = random(column);
  host::multiply(matrix_->view(), x_, expected_, magnitudes_);
}

template <class T>
const std::vector<T>& SparseProblem::values() {
  const std::vector<double>& doubles = matrix_->values;
  constexpr double kLargest = std::numeric_limits<T>::max() / 16;
  if (std::ranges::max(magnitudes_) > kLargest)
    throw CannotRun("the matrix's values are too large for this type");
  if constexpr (std::is_same_v<T, double>) {
    return doubles;
  } else {
    if (single_values_.empty()) {
      if (std::ranges::any_of(doubles, [](double value) { return std::abs(value) > kLargest; }))
        throw CannotRun("the matrix's values are too large for this type");
      single_values_.assign(doubles.begin(), doubles.end());
    }
    return single_values_;
  }
}

template <class T>
Check SparseProblem::check(const std::vector<T>& y) const {
  using Limits = std::numeric_limits<T>;
  Check check{.method = "every element of y against Eigen's, within the rounding of its row",
              .values = matrix_->rows};
  for (int row = 0; row < matrix_->rows; ++row) {
    const double length = matrix_->row_starts[row + 1] - matrix_->row_starts[row];
    // x has random signs, so partial sums stay near the 2-norm, and their roundings mostly cancel.
    const double tolerance =
        8 * (2 + std::sqrt(length)) * Limits::epsilon() * magnitudes_[row] + length * Limits::min();
    if (std::abs(y[row] - expected_[row]) <= tolerance) continue;
    if (check.mismatches++ == 0) check.first_mismatch = {row, expected_[row], y[row]};
  }
  return check;
}

template const std::vector<float>& SparseProblem::values();
template const std::vector<double>& SparseProblem::values();
template Check SparseProblem::check(const std::vector<float>&) const;
template Check SparseProblem::check(const std::vector<double>&) const;

}  // namespace gpubench
