#pragma once

#include <cublas_v2.h>

#include "common/gpu/nvidia/math_library.hpp"

namespace gpubench::gpu {

inline MathLibrary<cublasHandle_t>& cublas() {
  static MathLibrary<cublasHandle_t> library("cublas", CUBLAS_VER_MAJOR,
                                             MATH_FUNCTION(cublasCreate_v2));
  return library;
}

}  // namespace gpubench::gpu
