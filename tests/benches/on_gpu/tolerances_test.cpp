// One element is put a little inside the documented tolerance, and then a little past it.
#include <cmath>
#include <limits>

#include "benches/workloads/common/host_math.hpp"
#include "common/gpu/vendor_math.hpp"
#include "tests/benches/on_gpu/dense_kernels.hpp"
#include "tests/support/on_gpu.hpp"

namespace gpubench::testing {
namespace {

constexpr std::uint64_t kSeed = 3;

using Tolerances = OnGpu;

class TolerancesByBlas : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (IsSkipped()) return;
    try {
      gpu::blas<double>();
    } catch (const CannotRun& absent) {
      GTEST_SKIP() << absent.what();
    }
  }
};

template <class T, class ValueAt>
std::vector<T> generate(std::int64_t size, ValueAt value_at) {
  std::vector<T> values(size);
  for (std::int64_t i = 0; i < size; ++i) values[i] = value_at(i);
  return values;
}

template <class T, class CheckOf>
void expect_edge(std::vector<T> values, std::int64_t index, double exact, double tolerance,
                 CheckOf check_of) {
  for (const double share : {-1.1, -0.9, 0.9, 1.1}) {
    SCOPED_TRACE(::testing::Message() << "element " << index << ", off by " << share);
    values.at(index) = static_cast<T>(exact + share * tolerance);
    const Check check = check_of(values);
    EXPECT_EQ(check.passed(), std::abs(share) < 1);
    if (check.passed()) continue;
    EXPECT_EQ(check.mismatches, 1);
    EXPECT_EQ(check.first_mismatch.value().index, index);
  }
}

template <class T>
void expect_edge_of_solve() {
  constexpr std::int64_t kN = 150;
  const RandomReals<T> b{{kSeed, 1}};
  std::vector<T> l = generate<T>(kN * kN, [](std::int64_t i) {
    return i % (kN + 1) == 0 ? 2 : RandomReals<T>{{kSeed, 0}}(i) / 8;
  });
  std::vector<T> x = generate<T>(kN * kN, b);
  const MatrixView<T> triangle{l.data(), kN, kN};
  host::solve_lower(triangle, {x.data(), kN, kN});

  double norm = 0;
  for (int row = 0; row < kN; ++row) {
    double sum = 0;
    for (int column = 0; column <= row; ++column) sum += std::abs(triangle(row, column));
    norm = std::max(norm, sum);
  }
  const double largest = std::max(std::ranges::max(x), -std::ranges::min(x));
  const double tolerance = 30 * std::numeric_limits<T>::epsilon() / 2 * norm * largest;
  // An element of X's last row changes one element of L X, by the diagonal's 2 times as much.
  constexpr std::int64_t kIndex = 70 * kN - 1;
  expect_edge(x, kIndex, x[kIndex], tolerance / 2,
              [&](const std::vector<T>& changed) { return check_solve(kN, l, changed, b); });
}

TEST_F(TolerancesByBlas, OfTrsmEndAtAScaledResidualOf30) {
  expect_edge_of_solve<float>();
  expect_edge_of_solve<double>();
}

TEST_F(TolerancesByBlas, OfSplitEndAtTheRoundingOfFp32) {
  constexpr std::int64_t kN = 203;
  constexpr std::int64_t kRow = 77;
  constexpr std::int64_t kColumn = 202;
  if (const auto& rate = device.architecture.ops_per_clock(Arithmetic::tensor_tf32);
      rate && rate->value == 0)
    GTEST_SKIP() << "no tf32";
  for (const bool is_wide : {false, true}) {
    const Product product{GemmMethod::split, kN, is_wide};
    double exact = 0;
    double squares = 0;
    for (std::int64_t k = 0; k < kN; ++k) {
      const double term =
          product.input(kSeed, 0)(kRow + k * kN) * product.input(kSeed, 1)(k + kColumn * kN);
      exact += term;
      squares += term * term;
    }
    expect_edge(multiply_split(product, kSeed), kRow + kColumn * kN, exact,
                0x1p-20 * (16 + std::sqrt(kN)) * std::sqrt(squares),
                [&](const std::vector<float>& c) { return check_gemm(product, kSeed, c); });
  }
}

TEST_F(Tolerances, OfABatchFollowEachProductsOwnDepth) {
  const std::vector<Shape> shapes{{5, 3, 16}, {2, 9, 10'000}, {33, 17, 64}};
  std::vector<Elements> starts(1);
  for (const Shape shape : shapes) {
    starts.push_back(starts.back());
    starts.back().add(shape);
  }
  auto a = generate<double>(starts.back().a, RandomReals<double>{{kSeed, 0}});
  auto b = generate<double>(starts.back().b, RandomReals<double>{{kSeed, 1}});
  std::vector<double> c(starts.back().c);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const auto [m, n, k] = shapes[i];
    host::multiply({&a[starts[i].a], m, k}, {&b[starts[i].b], k, n}, {&c[starts[i].c], m, n});
  }

  const std::array epsilons{16.0 * 16, 10'000.0 * 800, 64.0 * 64};
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    for (const std::int64_t index : {starts[i].c, starts[i + 1].c - 1}) {
      expect_edge(c, index, c[index], epsilons.at(i) * std::numeric_limits<double>::epsilon(),
                  [&](const auto& changed) { return check_batch(shapes, kSeed, changed); });
    }
  }
}

}  // namespace
}  // namespace gpubench::testing
