#include <cusolverDn.h>

#include "common/gpu/nvidia/math_library.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench::gpu {
namespace {

MathLibrary<cusolverDnHandle_t>& cusolver() {
  static MathLibrary<cusolverDnHandle_t> library("cusolver", CUSOLVER_VER_MAJOR,
                                                 MATH_FUNCTION(cusolverDnCreate));
  return library;
}

template <class T>
class Cusolver final : public Lapack<T> {
 public:
  void cholesky(const PointerBatch<T>& batch, bool upper, bool solves) const override {
    const int n = batch.n;
    const cublasFillMode_t triangle = upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    cusolver()(MATH_FUNCTION_FOR(T, cusolverDnSpotrfBatched, cusolverDnDpotrfBatched), triangle, n,
               batch.matrices, n, batch.info, batch.count);
    if (!solves) return;
    // potrsBatched's `info` is one int about its arguments, so it goes in the unused pivot array.
    cusolver()(MATH_FUNCTION_FOR(T, cusolverDnSpotrsBatched, cusolverDnDpotrsBatched), triangle, n,
               1, batch.matrices, n, batch.right_sides, n, batch.pivots, batch.count);
  }

  [[nodiscard]] int bidiagonal_scratch(int n) const override { return 2 * n + workspace(n); }

  void bidiagonalise(MatrixView<T> a, T* taus, T* scratch, int* info) const override {
    const std::int64_t n = a.rows;
    cusolver()(MATH_FUNCTION_FOR(T, cusolverDnSgebrd, cusolverDnDgebrd), n, n, a.data, a.stride,
               scratch, scratch + n, taus, taus + n, scratch + 2 * n, workspace(n), info);
  }

 private:
  static int workspace(int n) {
    int size = 0;
    cusolver()(MATH_FUNCTION_FOR(T, cusolverDnSgebrd_bufferSize, cusolverDnDgebrd_bufferSize), n, n,
               &size);
    return size;
  }
};

}  // namespace

template <class T>
const Lapack<T>& lapack() {
  static const Cusolver<T> kLapack;
  cusolver().handle();
  return kLapack;
}

template const Lapack<float>& lapack();
template const Lapack<double>& lapack();

}  // namespace gpubench::gpu
