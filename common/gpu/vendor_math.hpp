// The vendor's libraries of linear algebra, for the current device. Each is loaded when it is first
// asked for, and that throws CannotRun where it is absent. T is float or double.
#pragma once

#include <functional>

#include "common/matrix_view.hpp"

namespace gpubench::gpu {

/// Queues its work on the default stream, and computes in T throughout.
template <class T>
class Blas {
 public:
  using Matrix = MatrixView<T>;

  virtual ~Blas() = default;

  /// c = alpha a b + beta c
  virtual void multiply(T alpha, Matrix a, Matrix b, T beta, Matrix c) const = 0;
  /// c = l b, for the lower triangle of l.
  virtual void multiply_lower(Matrix l, Matrix b, Matrix c) const = 0;
  /// Overwrites b with the x of l x = b.
  virtual void solve_lower(Matrix l, Matrix b) const = 0;
};

template <class T>
const Blas<T>& blas();

inline constexpr int kVendorSpmvAlgorithms = 2;

/// Analyses the matrix, and returns what queues y = a x on a stream.
template <class T>
std::function<void(void* stream)> vendor_spmv(int algorithm, CsrView<T> a, const T* x, T* y);

}  // namespace gpubench::gpu
