#include "common/gpu/shared_library.hpp"
#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {
namespace {

const SharedLibrary& roctx() {
  static const SharedLibrary kLibrary{"librocprofiler-sdk-roctx.so.1",
                                      "librocprofiler-sdk-roctx.so", "libroctx64.so.4"};
  return kLibrary;
}

}  // namespace

void push_profiler_range(const std::string& label) {
  roctx().call("roctxRangePushA", label.c_str());
}
void pop_profiler_range() { roctx().call("roctxRangePop"); }

}  // namespace gpubench::gpu
