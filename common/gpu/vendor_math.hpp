// The vendor's linear algebra libraries, for the current device. Each is loaded on first use, which
// throws CannotRun if it is absent. T is float or double.
#pragma once

#include <cstdint>
#include <functional>

#include "common/base/matrix_view.hpp"

namespace gpubench::gpu {

/// A batch of n x n matrices. Each array is in device memory and has one element per matrix, except
/// `pivots`, which has n per matrix.
template <class T>
struct PointerBatch {
  int n;
  int count;
  T** matrices;
  T** right_sides;
  T** taus;
  int* pivots;
  int* info;
};

/// The arguments of a grouped GEMM. The sizes are in host memory and the pointers in device memory.
struct ProductGroups {
  int count;
  const int* m;
  const int* n;
  const int* k;
  const int* members;
  double* const* a;
  double* const* b;
  double* const* c;
};

/// BLAS routines that compute in T throughout. Like the classes below, they use the default stream.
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

  virtual void lu(const PointerBatch<T>& batch, bool solves) const = 0;
  /// With `solves`, the batch's `taus` are not written.
  virtual void qr(const PointerBatch<T>& batch, bool solves) const = 0;
};

template <class T>
const Blas<T>& blas();

/// The GEMM variants that are wrapped for a single element type.
class SpecialProducts {
 public:
  virtual ~SpecialProducts() = default;

  /// c = a b + beta c, on the tensor cores.
  virtual void multiply_tf32(MatrixView<float> a, MatrixView<float> b, float beta,
                             MatrixView<float> c) const = 0;
  virtual void multiply_bf16(MatrixView<std::uint16_t> a, MatrixView<std::uint16_t> b, float beta,
                             MatrixView<float> c) const = 0;

  virtual void multiply_grouped(const ProductGroups& groups) const = 0;
  /// A strided batched GEMM of `count` products, whose matrices follow a, b and c contiguously.
  virtual void multiply_strided(MatrixView<double> a, MatrixView<double> b, MatrixView<double> c,
                                int count) const = 0;
};

const SpecialProducts& special_products();

template <class T>
class Lapack {
 public:
  virtual ~Lapack() = default;

  virtual void cholesky(const PointerBatch<T>& batch, bool upper, bool solves) const = 0;
  /// The number of scratch elements that `bidiagonalise` needs.
  [[nodiscard]] virtual int bidiagonal_scratch(int n) const = 0;
  /// `taus` takes n for the left reflectors, and then n for the right ones.
  virtual void bidiagonalise(MatrixView<T> a, T* taus, T* scratch, int* info) const = 0;
};

template <class T>
const Lapack<T>& lapack();

inline constexpr int kVendorSpmvAlgorithms = 2;

/// Analyses the matrix, and returns a function that queues y = a x on a stream. T may be a Complex.
template <class T>
std::function<void(void* stream)> vendor_spmv(int algorithm, CsrView<T> a, const T* x, T* y);

}  // namespace gpubench::gpu
