// For builds without CUPTI's range profiler.
#include "common/base/errors.hpp"
#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {

std::vector<Counts> read_counters(const std::vector<Counter>& /*counters*/, std::size_t /*ranges*/,
                                  const std::function<void(std::size_t)>& /*work*/) {
  throw CannotRun(
      "this build reads no counters: that takes an NVIDIA GPU, and CUPTI of CUDA 12.6 or later at "
      "build time. With --profile, an outside profiler can read them");
}

}  // namespace gpubench::gpu
