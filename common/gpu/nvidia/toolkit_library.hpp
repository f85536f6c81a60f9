#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "common/base/errors.hpp"
#include "common/gpu/shared_library.hpp"

namespace gpubench::gpu {

/// Loads a CUDA toolkit library from the loader's search path, or else from the toolkit that this
/// program was built with.
inline SharedLibrary toolkit_library(const std::string& file) {
  const std::string toolkit = GPUBENCH_TOOLKIT;
  return {file, toolkit + "/lib64/" + file, toolkit + "/lib/" + file,
          toolkit + "/extras/CUPTI/lib64/" + file};
}

/// Calls the CUDA runtime directly, because the toolkit's libraries use it even in a HIP build.
inline int current_cuda_device() {
  int device = 0;
  if (cudaGetDevice(&device) != cudaSuccess) throw GpuError("there is no current device");
  return device;
}

}  // namespace gpubench::gpu
