// Loads CUPTI at run time, for the counters and the tracer.
#pragma once

#include <cuda.h>

#include <string>

#include "common/gpu/nvidia/toolkit_library.hpp"

namespace gpubench::gpu {

/// If the process already holds a CUPTI of this major version, as PyTorch's does, this is that one.
inline const SharedLibrary& cupti() {
  static const std::string kFile = "libcupti.so." + std::to_string(CUDA_VERSION / 1000);
  static const SharedLibrary kLibrary = toolkit_library(kFile);
  if (!kLibrary.is_loaded()) {
    throw CannotRun(
        kFile +
        " was not found: install the toolkit's CUPTI, and add its folder to LD_LIBRARY_PATH");
  }
  return kLibrary;
}

inline std::string cupti_error_name(int status) {
  const char* name = "an unknown error";
  cupti().call("cuptiGetResultString", status, &name);
  return name;
}

}  // namespace gpubench::gpu
