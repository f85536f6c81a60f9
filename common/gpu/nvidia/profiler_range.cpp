#include <nvtx3/nvToolsExt.h>

#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {

void push_profiler_range(const std::string& label) { nvtxRangePushA(label.c_str()); }
void pop_profiler_range() { nvtxRangePop(); }

}  // namespace gpubench::gpu
