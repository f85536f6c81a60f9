#include <cublas_v2.h>

#include <vector>

#include "common/gpu/nvidia/math_library.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench::gpu {
namespace {

MathLibrary<cublasHandle_t>& cublas() {
  static MathLibrary<cublasHandle_t> library("cublas", CUBLAS_VER_MAJOR,
                                             MATH_FUNCTION(cublasCreate_v2));
  return library;
}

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

  void lu(const PointerBatch<T>& batch, bool solves) const override {
    const int n = batch.n;
    int bad_argument = 0;
    cublas()(MATH_FUNCTION_FOR(T, cublasSgetrfBatched, cublasDgetrfBatched), n, batch.matrices, n,
             batch.pivots, batch.info, batch.count);
    if (!solves) return;
    cublas()(MATH_FUNCTION_FOR(T, cublasSgetrsBatched, cublasDgetrsBatched), CUBLAS_OP_N, n, 1,
             batch.matrices, n, batch.pivots, batch.right_sides, n, &bad_argument, batch.count);
  }

  void qr(const PointerBatch<T>& batch, bool solves) const override {
    const int n = batch.n;
    int bad_argument = 0;
    if (solves) {
      cublas()(MATH_FUNCTION_FOR(T, cublasSgelsBatched, cublasDgelsBatched), CUBLAS_OP_N, n, n, 1,
               batch.matrices, n, batch.right_sides, n, &bad_argument, batch.info, batch.count);
    } else {
      cublas()(MATH_FUNCTION_FOR(T, cublasSgeqrfBatched, cublasDgeqrfBatched), n, n, batch.matrices,
               n, batch.taus, &bad_argument, batch.count);
    }
  }
};

class CublasProducts final : public SpecialProducts {
 public:
  void multiply_tf32(MatrixView<float> a, MatrixView<float> b, float beta,
                     MatrixView<float> c) const override {
    multiply_mixed(a, b, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, beta, c);
  }

  void multiply_bf16(MatrixView<std::uint16_t> a, MatrixView<std::uint16_t> b, float beta,
                     MatrixView<float> c) const override {
    multiply_mixed(a, b, CUDA_R_16BF, CUBLAS_COMPUTE_32F, beta, c);
  }

  void multiply_grouped(const ProductGroups& groups) const override {
    // The function's type is written out, because the headers declare it only from CUDA 12.4 on.
    using Grouped = cublasStatus_t(
        cublasHandle_t, const cublasOperation_t*, const cublasOperation_t*, const int*, const int*,
        const int*, const double*, const double* const*, const int*, const double* const*,
        const int*, const double*, double* const*, const int*, int, const int*);
#if CUBLAS_VERSION >= 120500
    static_assert(std::is_same_v<Grouped, decltype(cublasDgemmGroupedBatched)>);
#endif
    if (std::ssize(ones_) < groups.count) {
      no_transpose_.resize(groups.count, CUBLAS_OP_N);
      ones_.resize(groups.count, 1);
      zeros_.resize(groups.count, 0);
    }
    cublas()(MathFunction<Grouped>{"cublasDgemmGroupedBatched"}, no_transpose_.data(),
             no_transpose_.data(), groups.m, groups.n, groups.k, ones_.data(), groups.a, groups.m,
             groups.b, groups.k, zeros_.data(), groups.c, groups.m, groups.count, groups.members);
  }

  void multiply_strided(MatrixView<double> a, MatrixView<double> b, MatrixView<double> c,
                        int count) const override {
    constexpr double kOne = 1;
    constexpr double kZero = 0;
    cublas()(MATH_FUNCTION(cublasDgemmStridedBatched), CUBLAS_OP_N, CUBLAS_OP_N, c.rows, c.columns,
             a.columns, &kOne, a.data, a.stride, a.stride * a.columns, b.data, b.stride,
             b.stride * b.columns, &kZero, c.data, c.stride, c.stride * c.columns, count);
  }

 private:
  template <class In>
  static void multiply_mixed(MatrixView<In> a, MatrixView<In> b, cudaDataType type,
                             cublasComputeType_t arithmetic, float beta, MatrixView<float> c) {
    constexpr float kOne = 1;
    // The 64-bit variant is used because its name is not overloaded, so decltype works on it.
    cublas()(MATH_FUNCTION(cublasGemmEx_64), CUBLAS_OP_N, CUBLAS_OP_N, c.rows, c.columns, a.columns,
             &kOne, a.data, type, a.stride, b.data, type, b.stride, &beta, c.data, CUDA_R_32F,
             c.stride, arithmetic, CUBLAS_GEMM_DEFAULT);
  }

  // These have one element per group. They persist between calls, so filling them is not timed.
  mutable std::vector<cublasOperation_t> no_transpose_;
  mutable std::vector<double> ones_;
  mutable std::vector<double> zeros_;
};

}  // namespace

template <class T>
const Blas<T>& blas() {
  static const Cublas<T> kBlas;
  cublas().handle();
  return kBlas;
}

const SpecialProducts& special_products() {
  static const CublasProducts kProducts;
  cublas().handle();
  return kProducts;
}

template const Blas<float>& blas();
template const Blas<double>& blas();

}  // namespace gpubench::gpu
