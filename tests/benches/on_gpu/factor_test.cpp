// Reflectors on numbers whose squares underflow or overflow, and the flags of a factorisation.
#include <cmath>
#include <limits>

#include "benches/workloads/factor/residuals.hpp"
#include "tests/benches/on_gpu/dense_kernels.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/on_gpu.hpp"

namespace gpubench::testing {
namespace {

using Factor = OnGpu;

/// The power of two by which an element of a matrix is scaled.
using Scaling = std::function<int(int row, int column)>;

/// Each matrix has its own, so that teams of one warp take different ways.
template <class T>
std::vector<Scaling> scalings() {
  constexpr int kRange = std::numeric_limits<T>::max_exponent;
  std::vector<Scaling> all;
  // Squares that vanish or overflow, that lose only some digits, and that are just in range.
  for (const int size : {kRange * 3 / 4, kRange / 2 + 6, kRange / 2 - 4, kRange / 8}) {
    for (const int power : {-size, size}) {
      all.emplace_back([](int, int) { return 0; });
      all.emplace_back([=](int, int) { return power; });
      all.emplace_back([=](int, int column) { return column == 0 ? power : 0; });
      all.emplace_back([=](int, int column) { return column == 2 ? power : 0; });
      all.emplace_back([=](int row, int) { return row == 0 ? power : 0; });
      all.emplace_back([=](int, int column) { return column % 2 == 0 ? power : -power; });
    }
  }
  // A moderate column, whose products with the next ones are out of range.
  for (const int sign : {-1, 1}) {
    all.emplace_back(
        [=](int, int column) { return sign * (column == 0 ? kRange / 8 : kRange * 7 / 8); });
  }
  return all;
}

template <class T>
double column_norm(MatrixView<T> matrix, int column) {
  double norm = 0;
  for (int row = 0; row < matrix.rows; ++row) norm = std::hypot(norm, matrix(row, column));
  return norm;
}

template <class T>
void expect_accurate(const FactorBatch<T>& before, const FactorBatch<T>& after, int index) {
  const MatrixView<T> matrix = before.matrix(index);
  double largest = 0;
  for (int j = 0; j < before.n; ++j) largest = std::max(largest, column_norm(matrix, j));
  for (int j = 0; j < before.n; ++j) {
    // QR owes each column its own accuracy. Beside the whole matrix, a tiny one could be anything.
    const double norm = before.method == Factorisation::qr ? column_norm(matrix, j) : largest;
    const Residuals<T> residuals(before, after, index, std::sqrt(before.n) * norm);
    ASSERT_LT(residuals.of_factors(j), kMostResidual) << "column " << j;
  }
  // The bidiagonal form owes that to its first column.
  EXPECT_NEAR(std::abs(after.matrix(index)(0, 0)) / column_norm(matrix, 0), 1,
              kMostResidual * std::numeric_limits<T>::epsilon());
}

template <class T>
void expect_any_scale(Factorisation method) {
  const std::vector<Scaling> all = scalings<T>();
  for (const int n : {1, 3, 8, 13, 32, 50, 64}) {
    const FactorJob job{method, false, n, static_cast<int>(all.size())};
    std::vector<T> matrices;
    for (const Scaling& scaling : all) {
      for (int i = 0; i < n * n; ++i) {
        const T value = RandomReals<T>{{7, 0}}(std::ssize(matrices));
        matrices.push_back(std::ldexp(value, scaling(i % n, i / n)));
      }
    }
    Factors<T> factors = reflect_on_gpu(job, matrices);
    std::vector<T> sides(all.size() * n);
    for (int index = 0; index < job.count; ++index) {
      SCOPED_TRACE(::testing::Message() << sizeof(T) << " bytes, n " << n << ", matrix " << index);
      expect_accurate<T>({job, matrices.data(), sides.data()},
                         {job, factors.matrices.data(), sides.data(), factors.taus.data()}, index);
    }
  }
}

TEST_F(Factor, QrTakesTinyAndHugeColumns) {
  expect_any_scale<float>(Factorisation::qr);
  expect_any_scale<double>(Factorisation::qr);
}

TEST_F(Factor, BidiagTakesTinyAndHugeColumns) {
  expect_any_scale<float>(Factorisation::bidiag);
  expect_any_scale<double>(Factorisation::bidiag);
}

TEST_F(Factor, FailsAFlagThatTimedWorkDidNotWrite) {
  struct Idle : FakeStopwatch {
    void run(const Launch& /*launch*/, std::int64_t /*repeats*/,
             const std::string& /*label*/) override {}
  } idle;
  Harness harness(idle, {.profile = true}, "test");
  // One sound matrix, whose flag should be 0. Its four columns fail, and so must the flag.
  const FactorJob job{Factorisation::lu, false, 4, 1};
  EXPECT_EQ(run_factor(harness, job, Arithmetic::fp64, false).check.mismatches, 5);
}

}  // namespace
}  // namespace gpubench::testing
