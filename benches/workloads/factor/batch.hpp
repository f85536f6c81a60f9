#pragma once

#include <array>
#include <cstdint>

#include "common/base/matrix_view.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

inline constexpr int kLargestFactorN = 64;

enum class Factorisation : std::uint8_t { lu, cholesky, qr, bidiag };
constexpr auto names_of(Factorisation /*tag*/) {
  return std::array{"lu", "cholesky", "qr", "bidiag"};
}

struct FactorJob {
  Factorisation method;
  bool solves;
  int n;
  int count;

  [[nodiscard]] constexpr int taus_each() const {
    if (method == Factorisation::bidiag) return 2 * n;
    return method == Factorisation::qr ? n : 0;
  }

  /// Householder reflections cannot fail, so QR and bidiagonalisation write no `info` per matrix,
  /// in our kernels or in cuBLAS. A solve writes it, and so does each call of cuSOLVER's gebrd.
  [[nodiscard]] constexpr bool writes_info(bool by_vendor) const {
    if (method == Factorisation::bidiag) return by_vendor;
    return method != Factorisation::qr || solves;
  }
};

/// Matrices end to end, which are overwritten as LAPACK's getrf, potrf (lower), geqrf and gebrd
/// leave them. A solve overwrites each right side with its x.
template <class T>
struct FactorBatch : FactorJob {
  T* matrices;
  T* right_sides;
  T* taus;
  int* pivots;
  int* info;

  [[nodiscard]] constexpr MatrixView<T> matrix(std::int64_t index) const {
    return {matrices + index * n * n, n, n};
  }
};

template <class T>
void launch_factor(const FactorBatch<T>& batch);

Outcome run_factor(Harness& harness, const FactorJob& job, Arithmetic type, bool by_vendor);

}  // namespace gpubench
