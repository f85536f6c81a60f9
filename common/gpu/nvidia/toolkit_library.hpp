#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "common/base/errors.hpp"
#include "common/gpu/shared_library.hpp"

namespace gpubench::gpu {

/// One of the CUDA toolkit's libraries: where the loader finds it, or else in the toolkit that
/// this program was built with.
inline SharedLibrary toolkit_library(const std::string& file) {
  const std::string toolkit = GPUBENCH_TOOLKIT;
  return {file, toolkit + "/lib64/" + file, toolkit + "/lib/" + file,
          toolkit + "/extras/CUPTI/lib64/" + file};
}

/// Asked of CUDA itself, on which these libraries rest also under HIP.
inline int current_cuda_device() {
  int device = 0;
  if (cudaGetDevice(&device) != cudaSuccess) throw GpuError("there is no current device");
  return device;
}

}  // namespace gpubench::gpu
