#include "tools/cli/run/out_of_memory.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "common/base/host_memory.hpp"
#include "common/measure/result.hpp"

namespace gpubench {

void report_uncaught_bad_alloc() {
  static const std::terminate_handler kUsual = std::set_terminate([] {
    // GCC may call the handler without a current exception, so test the errno that malloc set.
    if (errno != ENOMEM) kUsual();
    // The lock is never released, so that only one thread prints the message.
    flockfile(stderr);
    static_cast<void>(std::fprintf(stderr, "gpubench: %s\n", kOutOfMemory));
    std::_Exit(static_cast<int>(ExitCode::bad_input));
  });
}

}  // namespace gpubench
