#include "common/gpu/nvidia/cublas.hpp"

#include "common/gpu/vendor_math.hpp"

namespace gpubench::gpu {
namespace {

template <class T>
class Cublas final : public Blas<T> {
  using Matrix = MatrixView<T>;
  static constexpr T kOne = 1;

 public:
  void multiply(T alpha, Matrix a, Matrix b, T beta, Matrix c) const override {
    cublas()(MATH_FUNCTION_FOR(T, cublasSgemm_v2, cublasDgemm_v2), CUBLAS_OP_N, CUBLAS_OP_N, c.rows,
             c.columns, a.columns, &alpha, a.data, a.stride, b.data, b.stride, &beta, c.data,
             c.stride);
  }

  void multiply_lower(Matrix l, Matrix b, Matrix c) const override {
    cublas()(MATH_FUNCTION_FOR(T, cublasStrmm_v2, cublasDtrmm_v2), CUBLAS_SIDE_LEFT,
             CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, b.rows, b.columns, &kOne,
             l.data, l.stride, b.data, b.stride, c.data, c.stride);
  }

  void solve_lower(Matrix l, Matrix b) const override {
    cublas()(MATH_FUNCTION_FOR(T, cublasStrsm_v2, cublasDtrsm_v2), CUBLAS_SIDE_LEFT,
             CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, b.rows, b.columns, &kOne,
             l.data, l.stride, b.data, b.stride);
  }
};

}  // namespace

template <class T>
const Blas<T>& blas() {
  static const Cublas<T> kBlas;
  cublas().handle();
  return kBlas;
}

template const Blas<float>& blas();
template const Blas<double>& blas();

}  // namespace gpubench::gpu
