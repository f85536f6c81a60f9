#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "benches/workloads/spmv/csr.hpp"
#include "common/base/complex.hpp"
#include "common/measure/check.hpp"

namespace gpubench {

/// A matrix, a seeded x, and the y that they must give. T is float or double, or for a complex
/// matrix the Complex of either.
class SparseProblem {
 public:
  SparseProblem(std::shared_ptr<const Csr> matrix, std::uint64_t seed);

  [[nodiscard]] const Csr& matrix() const { return *matrix_; }

  /// Valid until another T is asked for. Throws CannotRun where sums would overflow a T.
  template <class T>
  const std::vector<T>& values();

  template <class T>
  [[nodiscard]] std::vector<T> x() const;

  template <class T>
  [[nodiscard]] Check check(const std::vector<T>& y) const;

 private:
  /// The real or the imaginary part of the vectors.
  struct Part {
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double> magnitudes;  ///< The 2-norm of the terms of each element of y.

    void add_product(double sign, const Csr& a, const std::vector<double>& values,
                     const std::vector<double>& vector);
  };

  std::shared_ptr<const Csr> matrix_;
  Part real_;
  Part imag_;  ///< Empty for a real matrix.
  std::variant<std::vector<float>, std::vector<Complex<float>>, std::vector<Complex<double>>>
      converted_values_;
};

}  // namespace gpubench
