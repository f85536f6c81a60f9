// Scaled residuals as LAPACK's tests define them, in double and a column at a time. Host and device
// can both compute them.
#pragma once

#include <algorithm>
#include <limits>

#include "benches/workloads/factor/batch.hpp"

namespace gpubench {

inline constexpr double kMostResidual = 30;

template <class T>
class Residuals {
  using Column = std::array<double, kLargestFactorN>;
  static constexpr double kRounding = std::numeric_limits<T>::epsilon() / 2;
  static constexpr double kWrong = std::numeric_limits<double>::infinity();

 public:
  /// `before` and `after` are one batch. `norm` is the 1-norm of the matrix before.
  constexpr Residuals(const FactorBatch<T>& before, const FactorBatch<T>& after, std::int64_t index,
                      double norm)
      : after_(after),
        original_(before.matrix(index)),
        factors_(after.matrix(index)),
        b_(before.right_sides + index * before.n),
        index_(index),
        n_(before.n),
        scale_(before.n * kRounding * norm + std::numeric_limits<T>::min()) {}

  /// The scaled residual of column `j` of A minus the product of its factors.
  [[nodiscard]] constexpr double of_factors(int j, bool is_upper_cholesky = false) const {
    Column column{};
    double of_form = 0;
    switch (after_.method) {
      case Factorisation::lu: of_form = rebuild_lu(j, column); break;
      case Factorisation::cholesky: rebuild_cholesky(j, is_upper_cholesky, column); break;
      case Factorisation::qr: of_form = rebuild_qr(j, column); break;
      case Factorisation::bidiag: of_form = rebuild_bidiagonal(j, column); break;
    }
    double sum = 0;
    for (int i = 0; i < n_; ++i) sum += magnitude(column[i] - original_(i, j));
    return sum / scale_ + of_form;
  }

  /// The scaled residual of b - A x.
  [[nodiscard]] constexpr double of_solution() const {
    const T* const x = after_.right_sides + index_ * n_;
    double sum = 0;
    double size = std::numeric_limits<T>::min();
    for (int i = 0; i < n_; ++i) {
      double rest = b_[i];
      for (int j = 0; j < n_; ++j) rest -= static_cast<double>(original_(i, j)) * x[j];
      sum += magnitude(rest);
      size += magnitude(x[i]);
    }
    return sum / size / (scale_ / n_);
  }

 private:
  static constexpr double magnitude(double value) { return value < 0 ? -value : value; }

  /// With partial pivoting, no multiplier is larger than 1.
  constexpr double rebuild_lu(int j, Column& column) const {
    for (int i = 0; i < n_; ++i) {
      if (i <= j) column[i] = factors_(i, j);
      if (i > j && magnitude(factors_(i, j)) > 1.00001) return kWrong;
      for (int k = 0; k < std::min(i, j + 1); ++k)
        column[i] += static_cast<double>(factors_(i, k)) * factors_(k, j);
    }
    for (int k = n_ - 1; k >= 0; --k) {
      const int other = after_.pivots[index_ * n_ + k] - 1;
      if (other < k || other >= n_) return kWrong;
      const double held = column[k];
      column[k] = column[other];
      column[other] = held;
    }
    return 0;
  }

  constexpr void rebuild_cholesky(int j, bool is_upper, Column& column) const {
    const auto l = [&](int row, int k) -> double {
      return is_upper ? factors_(k, row) : factors_(row, k);
    };
    for (int i = 0; i < n_; ++i) {
      for (int k = 0; k <= std::min(i, j); ++k) column[i] += l(i, k) * l(j, k);
    }
  }

  /// Applies the reflector that lies in column `k`, or in row `k`. Returns how far from orthogonal
  /// it is.
  constexpr double reflect(int k, bool in_row, Column& column) const {
    const int head = in_row ? k + 1 : k;
    const double tau = after_.taus[index_ * after_.taus_each() + (in_row ? n_ : 0) + k];
    const auto v = [&](int i) -> double {
      if (i == head) return 1;
      return in_row ? factors_(k, i) : factors_(i, k);
    };
    double product = 0;
    double squares = 0;
    for (int i = head; i < n_; ++i) {
      product += v(i) * column[i];
      squares += v(i) * v(i);
    }
    for (int i = head; i < n_; ++i) column[i] -= tau * product * v(i);
    return tau == 0 ? 0 : magnitude(tau * squares - 2) / (2 * n_ * kRounding);
  }

  constexpr double rebuild_qr(int j, Column& column) const {
    for (int i = 0; i <= j; ++i) column[i] = factors_(i, j);
    double worst = 0;
    for (int k = j; k >= 0; --k) worst = std::max(worst, reflect(k, false, column));
    return worst;
  }

  constexpr double rebuild_bidiagonal(int j, Column& column) const {
    double worst = 0;
    column[j] = 1;
    for (int k = 0; k + 1 < n_; ++k) worst = std::max(worst, reflect(k, true, column));
    for (int i = 0; i < n_; ++i)
      column[i] =
          factors_(i, i) * column[i] + (i + 1 < n_ ? factors_(i, i + 1) * column[i + 1] : 0);
    for (int k = n_ - 1; k >= 0; --k) worst = std::max(worst, reflect(k, false, column));
    return worst;
  }

  const FactorBatch<T>& after_;
  MatrixView<T> original_;
  MatrixView<T> factors_;
  const T* b_;
  std::int64_t index_;
  int n_;
  double scale_;
};

}  // namespace gpubench
