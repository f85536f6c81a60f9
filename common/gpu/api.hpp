// The runtime's API. GPU_API(Malloc) is cudaMalloc or hipMalloc; what differs by more than that
// prefix has a name in namespace `api`.
#pragma once

#include <cstdint>
#include <string>

#include "common/base/errors.hpp"

#ifdef GPUBENCH_HIP
#include "common/gpu/hip/api.hpp"
#else
#include "common/gpu/cuda/api.hpp"
#endif

namespace gpubench::gpu {

/// Throws GpuError unless `status` is success. `doing` completes "while ...".
inline void require(GPU_API(Error_t) status, const char* doing) {
  if (status == GPU_API(Success)) return;
  static_cast<void>(GPU_API(GetLastError)());  // Clears the error for the next launch.
  throw GpuError(std::string(GPU_API(GetErrorString)(status)) + " while " + doing);
}

template <class Attribute>
std::int64_t attribute(Attribute which, int device) {
  int value = 0;
  require(GPU_API(DeviceGetAttribute)(&value, which, device), "reading a device attribute");
  return value;
}

inline int current_device() {
  int device = 0;
  require(GPU_API(GetDevice)(&device), "asking for the current device");
  return device;
}

}  // namespace gpubench::gpu
