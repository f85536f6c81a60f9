#pragma once

#include <cuda_runtime.h>

#include <string>

#define GPU_API(name) cuda##name

namespace gpubench::gpu::api {

inline constexpr const char* kName = "cuda";

using DeviceProperties = cudaDeviceProp;
using PointerAttributes = cudaPointerAttributes;
inline constexpr auto kClockKhz = cudaDevAttrClockRate;
inline constexpr auto kMemoryClockKhz = cudaDevAttrMemoryClockRate;
inline constexpr auto kSharedBytesPerMultiprocessor = cudaDevAttrMaxSharedMemoryPerMultiprocessor;
inline constexpr auto kIntegrated = cudaDevAttrIntegrated;
inline constexpr auto kCooperativeLaunch = cudaDevAttrCooperativeLaunch;

inline cudaError_t allocate_pinned(void** memory, std::size_t bytes) {
  return cudaHostAlloc(memory, bytes, cudaHostAllocMapped);
}
inline cudaError_t free_pinned(void* memory) { return cudaFreeHost(memory); }

/// Explains an error from cudaGetDeviceCount.
inline std::string why_no_device(cudaError_t status) {
  if (status != cudaErrorInsufficientDriver) return cudaGetErrorString(status);
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver is installed";
  }
  return "the driver supports CUDA " + std::to_string(driver / 1000) + ", and this build needs " +
         std::to_string(CUDART_VERSION / 1000);
}

}  // namespace gpubench::gpu::api
