// What cuBLAS, cuSPARSE and cuSOLVER have in common.
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <map>
#include <string>
#include <type_traits>

#include "common/base/complex.hpp"
#include "common/base/errors.hpp"
#include "common/gpu/nvidia/toolkit_library.hpp"

/// Names a function for dlsym, with the type that its header declares, so it need not be linked.
#define MATH_FUNCTION(name) \
  gpubench::gpu::MathFunction<decltype(name)> { #name }
/// Chooses the float or the double variant of a function, according to T.
#define MATH_FUNCTION_FOR(T, for_float, for_double) \
  gpubench::gpu::for_type<T>(MATH_FUNCTION(for_float), MATH_FUNCTION(for_double))

namespace gpubench::gpu {

template <class Function>
struct MathFunction {
  const char* name;
};

template <class T>
constexpr auto for_type(auto for_float, auto for_double) {
  if constexpr (std::is_same_v<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

template <class T>
inline constexpr cudaDataType kDataType = for_type<T>(CUDA_R_32F, CUDA_R_64F);
template <class Real>
inline constexpr cudaDataType kDataType<Complex<Real>> = for_type<Real>(CUDA_C_32F, CUDA_C_64F);

template <class Handle>
class MathLibrary {
 public:
  template <class Create>
  MathLibrary(const std::string& name, int version, MathFunction<Create> create)
      : file_("lib" + name + ".so." + std::to_string(version)),
        library_(toolkit_library(file_)),
        create_(create.name) {
    if (!library_.is_loaded())
      throw CannotRun(file_ + " was not found: install it, and add its folder to LD_LIBRARY_PATH");
  }

  template <class Function>
  [[nodiscard]] bool has(MathFunction<Function> function) const {
    return library_.find<Function>(function.name) != nullptr;
  }

  template <class Function, class... Args>
  void call(MathFunction<Function> function, Args... args) const {
    auto* const found = library_.find<Function>(function.name);
    if (found == nullptr) throw CannotRun(file_ + " is too old to have " + function.name);
    if (const int status = found(args...); status != 0)
      throw GpuError(std::string(function.name) + " gave status " + std::to_string(status));
  }

  /// Returns the current device's handle, which lasts until the process ends.
  Handle handle() {
    Handle& handle = handles_[current_cuda_device()];
    if (handle == nullptr) call(MathFunction<int(Handle*)>{create_}, &handle);
    return handle;
  }

  /// Calls a function that takes the handle first.
  template <class Function, class... Args>
  void operator()(MathFunction<Function> function, Args... args) {
    call(function, handle(), args...);
  }

 private:
  std::string file_;
  SharedLibrary library_;
  const char* create_;
  std::map<int, Handle> handles_;
};

}  // namespace gpubench::gpu
