#include <cusparse.h>

#include <array>
#include <memory>

#include "common/gpu/nvidia/math_library.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench::gpu {
namespace {

MathLibrary<cusparseHandle_t>& cusparse() {
  static MathLibrary<cusparseHandle_t> library("cusparse", CUSPARSE_VER_MAJOR,
                                               MATH_FUNCTION(cusparseCreate));
  return library;
}

template <class T>
class Product {
 public:
  explicit Product(cusparseSpMVAlg_t algorithm) : algorithm_(algorithm) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): these fail only on a handle that is not theirs.
  ~Product() {
    if (a_ != nullptr) cusparse().call(MATH_FUNCTION(cusparseDestroySpMat), a_);
    if (x_ != nullptr) cusparse().call(MATH_FUNCTION(cusparseDestroyDnVec), x_);
    if (y_ != nullptr) cusparse().call(MATH_FUNCTION(cusparseDestroyDnVec), y_);
    cudaFree(workspace_);
  }
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;

  void prepare(CsrView<T> a, const T* x, T* y) {
    cusparse().call(MATH_FUNCTION(cusparseCreateConstCsr), &a_, a.rows, a.columns, a.nonzeros,
                    a.row_starts, a.column_of, a.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_BASE_ZERO, kDataType<T>);
    cusparse().call(MATH_FUNCTION(cusparseCreateConstDnVec), &x_, a.columns, x, kDataType<T>);
    cusparse().call(MATH_FUNCTION(cusparseCreateDnVec), &y_, a.rows, y, kDataType<T>);
    std::size_t bytes = 0;
    call(MATH_FUNCTION(cusparseSpMV_bufferSize), nullptr, &bytes);
    if (cudaMalloc(&workspace_, bytes) != cudaSuccess)
      throw GpuError(std::string(cudaGetErrorString(cudaGetLastError())) + " for cuSPARSE");
    // cusparseSpMV_preprocess exists from CUDA 12.4 on, and has the signature of cusparseSpMV.
    constexpr MathFunction<decltype(cusparseSpMV)> kPreprocess{"cusparseSpMV_preprocess"};
    if (cusparse().has(kPreprocess)) call(kPreprocess, nullptr, workspace_);
  }

  void enqueue(void* stream) const { call(MATH_FUNCTION(cusparseSpMV), stream, workspace_); }

 private:
  void call(auto function, void* stream, auto last_argument) const {
    constexpr T kOne = 1;
    constexpr T kZero = 0;
    cusparse()(MATH_FUNCTION(cusparseSetStream), static_cast<cudaStream_t>(stream));
    cusparse()(function, CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne, a_, x_, &kZero, y_, kDataType<T>,
               algorithm_, last_argument);
  }

  cusparseSpMVAlg_t algorithm_;
  cusparseConstSpMatDescr_t a_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  void* workspace_ = nullptr;
};

}  // namespace

template <class T>
std::function<void(void*)> vendor_spmv(int algorithm, CsrView<T> a, const T* x, T* y) {
  constexpr std::array<cusparseSpMVAlg_t, kVendorSpmvAlgorithms> kAlgorithms{
      CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2};
  const auto product = std::make_shared<Product<T>>(kAlgorithms.at(algorithm));
  product->prepare(a, x, y);
  return [product](void* stream) { product->enqueue(stream); };
}

template std::function<void(void*)> vendor_spmv(int, CsrView<float>, const float*, float*);
template std::function<void(void*)> vendor_spmv(int, CsrView<double>, const double*, double*);
template std::function<void(void*)> vendor_spmv(int, CsrView<Complex<float>>, const Complex<float>*,
                                                Complex<float>*);
template std::function<void(void*)> vendor_spmv(int, CsrView<Complex<double>>,
                                                const Complex<double>*, Complex<double>*);

}  // namespace gpubench::gpu
