#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "benches/workloads/spmv/csr.hpp"
#include "common/check.hpp"

namespace gpubench {

/// A matrix, a seeded x, and the y that they must give.
class SparseProblem {
 public:
  SparseProblem(std::shared_ptr<const Csr> matrix, std::uint64_t seed);

  [[nodiscard]] const Csr& matrix() const { return *matrix_; }

  /// Throws CannotRun where sums would overflow a T.
  template <class T>
  const std::vector<T>& values();

  template <class T>
  [[nodiscard]] std::vector<T> x() const {
    return {x_.begin(), x_.end()};
  }

  template <class T>
  [[nodiscard]] Check check(const std::vector<T>& y) const;

 private:
  std::shared_ptr<const Csr> matrix_;
  std::vector<float> single_values_;
  std::vector<double> x_;
  std::vector<double> expected_;
  std::vector<double> magnitudes_;
};

}  // namespace gpubench
