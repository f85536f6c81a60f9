// For AMD, and for toolkits that come without the libraries' headers.
#include "common/base/complex.hpp"
#include "common/base/errors.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench::gpu {
namespace {

[[noreturn]] void refuse() {
  throw CannotRun(
      "this build has no vendor library: that takes an NVIDIA GPU, and the headers of cuBLAS, "
      "cuSPARSE and cuSOLVER at build time");
}

}  // namespace

template <class T>
const Blas<T>& blas() {
  refuse();
}

const SpecialProducts& special_products() { refuse(); }

template <class T>
const Lapack<T>& lapack() {
  refuse();
}

template <class T>
std::function<void(void*)> vendor_spmv(int /*algorithm*/, CsrView<T> /*a*/, const T* /*x*/,
                                       T* /*y*/) {
  refuse();
}

template const Blas<float>& blas();
template const Blas<double>& blas();
template const Lapack<float>& lapack();
template const Lapack<double>& lapack();
template std::function<void(void*)> vendor_spmv(int, CsrView<float>, const float*, float*);
template std::function<void(void*)> vendor_spmv(int, CsrView<double>, const double*, double*);
template std::function<void(void*)> vendor_spmv(int, CsrView<Complex<float>>, const Complex<float>*,
                                                Complex<float>*);
template std::function<void(void*)> vendor_spmv(int, CsrView<Complex<double>>,
                                                const Complex<double>*, Complex<double>*);

}  // namespace gpubench::gpu
