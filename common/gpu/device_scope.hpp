#pragma once

#include "common/gpu/api.hpp"

namespace gpubench::gpu {

/// Makes another GPU this thread's current device until the end of the scope.
class DeviceScope {
 public:
  explicit DeviceScope(int index) { require(GPU_API(SetDevice)(index), "choosing a device"); }
  ~DeviceScope() { static_cast<void>(GPU_API(SetDevice)(previous_)); }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  int previous_ = current_device();
};

/// Lets the current GPU reach another's memory, from now until the process ends.
inline void enable_peer_access(int peer) {
  const auto status = GPU_API(DeviceEnablePeerAccess)(peer, 0);
  if (status != GPU_API(ErrorPeerAccessAlreadyEnabled)) require(status, "opening a peer's memory");
  static_cast<void>(GPU_API(GetLastError)());
}

}  // namespace gpubench::gpu
