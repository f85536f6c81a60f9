#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>

#include "benches/workloads/spmv/generators.hpp"
#include "benches/workloads/spmv/kernels.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

TEST(Generators, GiveThePlannedSizeAndRisingColumns) {
  for (const Generator generator : all_values<Generator>()) {
    for (const int rows : {1, 2, 8, 9, 77, 1000, 30'001}) {
      SCOPED_TRACE(name_of(generator) + " " + std::to_string(rows));
      const Csr matrix = generate(generator, rows, rows);
      EXPECT_EQ(std::ssize(matrix.values), generated_size(generator, rows).nonzeros);
      for (int row = 0; row < rows; ++row) {
        int previous = -1;
        for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k)
          ASSERT_GT(matrix.column_of[k], std::exchange(previous, matrix.column_of[k]));
        ASSERT_LT(previous, rows);
      }
      EXPECT_EQ(matrix, generate(generator, rows, rows));
      EXPECT_NE(matrix, generate(generator, rows, 0));
    }
  }
  EXPECT_EQ(generated_size(Generator::stencil, 1000).nonzeros, 7 * 1000 - 6 * 100);
}

TEST(Pieces, CoverEveryRowAndEntryOnceWithinTheirLimits) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    Csr matrix{.rows = 1 + static_cast<int>(random() % 100), .row_starts = {0}};
    for (int row = 0; row < matrix.rows; ++row)
      matrix.row_starts.push_back(matrix.row_starts.back() +
                                  static_cast<int>(random() % (random() % 9 == 0 ? 70 : 3)));
    int entries = 0;
    int rows = 0;
    for (const Piece piece : cut_into_pieces(matrix, 8, 16)) {
      ASSERT_TRUE(piece.rows >= 1 && piece.rows <= 8 && piece.entries <= 16);
      ASSERT_EQ(piece.first_row, rows);
      ASSERT_EQ(piece.first_entry, entries);
      entries += piece.entries;
      const bool is_whole = entries == matrix.row_starts[rows + piece.rows];
      ASSERT_TRUE(is_whole || (piece.rows == 1 && piece.entries == 16));
      rows += is_whole ? piece.rows : 0;
    }
    EXPECT_EQ(rows, matrix.rows);
  }
}

TEST(Bands, AreWholeRowsOfEvenWorkInFullRounds) {
  constexpr int kSms = 7;
  constexpr int kMostRows = 500;
  std::mt19937 random(4);
  for (int trial = 0; trial < 50; ++trial) {
    const Csr matrix = generate(Generator::power_law, 1 + static_cast<int>(random() % 9000), 1);
    const std::vector<Piece> bands = cut_into_bands(matrix, kMostRows, kSms);
    int rows = 0;
    for (const Piece band : bands) {
      ASSERT_LE(band.rows, kMostRows);
      ASSERT_EQ(band.first_row, rows);
      ASSERT_EQ(band.first_entry, matrix.row_starts[rows]);
      rows += band.rows;
      ASSERT_EQ(band.first_entry + band.entries, matrix.row_starts[rows]);
    }
    EXPECT_EQ(rows, matrix.rows);
  }
  const auto even = cut_into_bands(generate(Generator::banded, 5000, 1), kMostRows, kSms);
  EXPECT_EQ(even.size(), 2 * kSms);
  EXPECT_LE(std::ranges::max(even, {}, &Piece::entries).entries, 33 * (5000 / (2 * kSms) + 1));
}

TEST(Bands, ShareOutLongRowsThatComeTogether) {
  Csr matrix{.rows = 3300, .row_starts = {0}};
  for (int row = 0; row < matrix.rows; ++row)
    matrix.row_starts.push_back(matrix.row_starts.back() + (row < 300 ? 100 : 1));
  for (const Piece band : cut_into_bands(matrix, 500, 7))
    EXPECT_LE(band.entries, matrix.row_starts.back() / 7);
}

TEST(SparseProblem, PassesTheHostsKernelsAndFailsOneLostEntry) {
  SparseProblem problem(std::make_shared<Csr>(generate(Generator::power_law, 5000, 1)), 1);
  FakeStopwatch stopwatch;
  Harness harness(stopwatch, {.profile = true}, "test");
  for (const SpmvKernel kernel : {SpmvKernel::host_static, SpmvKernel::host_dynamic}) {
    for (const Arithmetic type : {Arithmetic::fp32, Arithmetic::fp64})
      EXPECT_TRUE(run_on_host(harness, problem, {kernel, type}).check.passed());
  }

  const Csr& a = problem.matrix();
  const std::vector<float> x = problem.x<float>();
  std::vector<float> y(a.rows);
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.row_starts[row] + (row == 77 ? 1 : 0); k < a.row_starts[row + 1]; ++k)
      y[row] += static_cast<float>(a.values[k]) * x[a.column_of[k]];
  }
  y.back() = NAN;
  EXPECT_EQ(problem.check(y).mismatches, 2);
  EXPECT_EQ(problem.check(y).first_mismatch.value().index, 77);
}

TEST(SparseProblem, PassesTheHostsKernelsOnAComplexMatrix) {
  Csr matrix = generate(Generator::power_law, 5000, 1);
  matrix.imag_values = generate(Generator::power_law, 5000, 2).values;
  SparseProblem problem(std::make_shared<Csr>(matrix), 1);
  FakeStopwatch stopwatch;
  Harness harness(stopwatch, {.profile = true}, "test");
  for (const Arithmetic type : {Arithmetic::fp32, Arithmetic::fp64, Arithmetic::fp32})
    EXPECT_TRUE(run_on_host(harness, problem, {SpmvKernel::host_static, type}).check.passed());
}

TEST(SparseProblem, ChecksEachPartOfAComplexProductToItsRounding) {
  const SparseProblem problem(std::make_shared<Csr>(Csr{1, 1, {0, 1}, {0}, {3}, {-4}}), 1);
  const Complex<double> x = problem.x<Complex<double>>().at(0);
  ASSERT_NE(x.imag, 0);
  const std::complex<double> y = std::complex<double>(3, -4) * std::complex(x.real, x.imag);
  const double unit = 8 * (2 + std::numbers::sqrt2) * std::numeric_limits<double>::epsilon();
  const auto passes = [&](double real_error, double imag_error) {
    const Complex<double> wrong(y.real() + real_error * unit * std::hypot(3 * x.real, 4 * x.imag),
                                y.imag() + imag_error * unit * std::hypot(3 * x.imag, 4 * x.real));
    return problem.check(std::vector{wrong}).passed();
  };
  EXPECT_TRUE(passes(0.9, -0.9));
  EXPECT_FALSE(passes(1.1, 0));
  EXPECT_FALSE(passes(0, 1.1));
  EXPECT_FALSE(passes(0, NAN));
}

TEST(SparseProblem, SeesAPieceThatIsLostFromAVeryLongRow) {
  constexpr int kLength = 1'000'000;
  Csr row{1, kLength, {0, kLength}, std::vector<int>(kLength), std::vector<double>(kLength, 1)};
  std::iota(row.column_of.begin(), row.column_of.end(), 0);
  const SparseProblem problem(std::make_shared<Csr>(row), 1);
  const std::vector<float> x = problem.x<float>();
  EXPECT_TRUE(problem.check<float>({std::accumulate(x.begin(), x.end(), 0.0F)}).passed());
  EXPECT_FALSE(problem.check<float>({std::accumulate(x.begin() + 992, x.end(), 0.0F)}).passed());
}

TEST(SparseProblem, SkipsATypeThatCannotHoldItsValues) {
  SparseProblem problem(std::make_shared<Csr>(assemble(1, 1, {{0, 0, 1e100}})), 1);
  EXPECT_THAT(problem.values<double>(), ElementsAre(1e100));
  EXPECT_THAT(error_message_of<CannotRun>([&] { return problem.values<float>(); }),
              HasSubstr("too large"));

  SparseProblem imaginary(std::make_shared<Csr>(Csr{1, 1, {0, 1}, {0}, {0}, {1e100}}), 1);
  EXPECT_EQ(imaginary.values<Complex<double>>().at(0).imag, 1e100);
  EXPECT_THAT(error_message_of<CannotRun>([&] { return imaginary.values<Complex<float>>(); }),
              HasSubstr("too large"));
}

}  // namespace
}  // namespace gpubench::testing
