#include <unistd.h>

#include <iostream>

#include "benches/list.hpp"
#include "common/gpu/runtime.hpp"
#include "tools/out_of_memory.hpp"
#include "tools/program.hpp"
#include "tools/site.hpp"
#include "tools/stop_signal.hpp"

namespace {

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && gpubench::environment("TERM") != "dumb";
}

}  // namespace

int main(int argc, char** argv) {
  using namespace gpubench;
  report_uncaught_bad_alloc();
  const Console console{.out = std::cout,
                        .err = std::cerr,
                        .colour = is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty(),
                        .progress = is_terminal(STDERR_FILENO)};
  const ExitCode code =
      run_program({argv, argv + argc}, all_benchmarks(), *gpu::make_backend(), console);
  if (StopSignal::received() != 0) StopSignal::end_process();
  return static_cast<int>(code);
}
