// The residuals that judge the GPU's factors, held against Eigen's.
#include <Eigen/Cholesky>
#include <Eigen/Householder>
#include <Eigen/LU>

#include "benches/workloads/factor/inputs.hpp"
#include "benches/workloads/factor/residuals.hpp"
#include "tests/support/expect.hpp"

namespace gpubench::testing {
namespace {

constexpr int kN = 9;

struct Factored {
  explicit Factored(Factorisation method) : job{method, true, kN, 1} {
    for (int i = 0; i < kN * kN; ++i) a(i) = FactorInputs<double>{job, {{5, 0}}}(i);
    factors = a;
    const Eigen::PartialPivLU<Eigen::MatrixXd> lu(a);
    x = lu.solve(b);
    if (method == Factorisation::cholesky) factors = a.llt().matrixLLT();
    if (method == Factorisation::lu) take(lu);
    if (method == Factorisation::qr || method == Factorisation::bidiag) reflect();
  }

  /// LAPACK gives the swaps, and Eigen only where they lead.
  void take(const Eigen::PartialPivLU<Eigen::MatrixXd>& lu) {
    factors = lu.matrixLU();
    Eigen::VectorXi goes_to = lu.permutationP().indices();
    for (int k = 0; k < kN; ++k) {
      pivots(k) = 1 + static_cast<int>(std::ranges::find(goes_to.data(), goes_to.data() + kN, k) -
                                       goes_to.data());
      std::swap(goes_to(k), goes_to(pivots(k) - 1));
    }
  }

  void reflect() {
    for (int k = 0; k < kN; ++k) {
      clear_column(k, k, taus(k));
      if (job.method == Factorisation::qr || k + 1 == kN) continue;
      factors.transposeInPlace();
      clear_column(k, k + 1, taus(kN + k));
      factors.transposeInPlace();
    }
  }

  void clear_column(int k, int head, double& tau) {
    Eigen::VectorXd v = factors.col(k).tail(kN - head);
    double beta = 0;
    v.makeHouseholderInPlace(tau, beta);
    v(0) = 1;
    auto rest = factors.bottomRightCorner(kN - head, kN - k - 1);
    rest -= (tau * v * (v.transpose() * rest)).eval();
    v(0) = beta;
    factors.col(k).tail(kN - head) = v;
  }

  double worst() {
    const FactorBatch<double> before{job, a.data(), b.data()};
    const FactorBatch<double> after{job, factors.data(), x.data(), taus.data(), pivots.data()};
    const Residuals<double> residuals(before, after, 0, a.cwiseAbs().colwise().sum().maxCoeff());
    double most = residuals.of_solution();
    for (int j = 0; j < kN; ++j) most = std::max(most, residuals.of_factors(j));
    return most;
  }

  FactorJob job;
  Eigen::MatrixXd a{kN, kN};
  Eigen::VectorXd b = Eigen::VectorXd::LinSpaced(kN, -1, 2);
  Eigen::MatrixXd factors;
  Eigen::VectorXd x;
  Eigen::VectorXd taus = Eigen::VectorXd::Zero(kN + kN);
  Eigen::VectorXi pivots{kN};
};

TEST(FactorResiduals, PassEigensFactorsAndSeeAnyWrongElement) {
  for (const Factorisation method : all_values<Factorisation>()) {
    SCOPED_TRACE(name_of(method));
    Factored right(method);
    EXPECT_LT(right.worst(), 3);
    for (int i = 0; i < kN * kN; ++i) {
      if (method == Factorisation::cholesky && i % kN < i / kN) continue;
      Factored wrong = right;
      wrong.factors(i) += 1e-10;
      EXPECT_GT(wrong.worst(), kMostResidual) << i;
    }
    right.x(4) += 1e-10;
    EXPECT_GT(right.worst(), kMostResidual);
  }
}

TEST(FactorResiduals, SeeAWrongPivotOrTau) {
  Factored lu(Factorisation::lu);
  lu.pivots(0) = lu.pivots(0) % kN + 1;
  EXPECT_GT(lu.worst(), kMostResidual);
  Factored qr(Factorisation::qr);
  qr.taus(3) += 1e-10;
  EXPECT_GT(qr.worst(), kMostResidual);
}

TEST(FactorInputs, HaveAFaultWhereTheyExpectAFlag) {
  const FactorInputs<float> inputs{{Factorisation::lu, false, 5, 3000}, {{1, 0}}};
  int faults = 0;
  for (std::int64_t column = 0; column < 15'000; ++column) {
    const bool is_flagged = inputs.expected_info(column / 5) == column % 5 + 1;
    EXPECT_EQ(inputs(5 * column) == 0 && inputs(5 * column + 4) == 0, is_flagged);
    faults += is_flagged ? 1 : 0;
  }
  EXPECT_EQ(faults, 3);
}

}  // namespace
}  // namespace gpubench::testing
