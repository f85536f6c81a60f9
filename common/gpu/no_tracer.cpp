// For builds without CUPTI.
#include "common/base/errors.hpp"
#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {

Activities trace_activities(const std::function<void()>& /*work*/) {
  throw CannotRun(
      "this build cannot trace a call's kernels: that takes an NVIDIA GPU, and CUPTI's headers at "
      "build time");
}

}  // namespace gpubench::gpu
