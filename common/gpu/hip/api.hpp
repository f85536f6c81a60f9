#pragma once

#include <hip/hip_runtime.h>

#include <string>

#define GPU_API(name) hip##name

namespace gpubench::gpu::api {

inline constexpr const char* kName = "hip";

using DeviceProperties = hipDeviceProp_t;
using PointerAttributes = hipPointerAttribute_t;
inline constexpr auto kClockKhz = hipDeviceAttributeClockRate;
inline constexpr auto kMemoryClockKhz = hipDeviceAttributeMemoryClockRate;
inline constexpr auto kSharedBytesPerMultiprocessor =
    hipDeviceAttributeMaxSharedMemoryPerMultiprocessor;
inline constexpr auto kIntegrated = hipDeviceAttributeIntegrated;
inline constexpr auto kCooperativeLaunch = hipDeviceAttributeCooperativeLaunch;

inline hipError_t allocate_pinned(void** memory, std::size_t bytes) {
  return hipHostMalloc(memory, bytes, hipHostMallocMapped);
}
inline hipError_t free_pinned(void* memory) { return hipHostFree(memory); }

/// Explains an error from hipGetDeviceCount.
inline std::string why_no_device(hipError_t status) {
  return status == hipErrorNoDevice ? "HIP finds no device, or may not open /dev/kfd"
                                    : hipGetErrorString(status);
}

}  // namespace gpubench::gpu::api
