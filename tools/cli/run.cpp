#include <unistd.h>

#include <gpubench.hpp>
#include <iostream>

#include "common/gpu/runtime.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/environment.hpp"
#include "tools/cli/program.hpp"
#include "tools/cli/run/out_of_memory.hpp"
#include "tools/cli/run/stop_signal.hpp"

namespace gpubench {
namespace {

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

}  // namespace

int run(int argc, char** argv, const std::vector<Benchmark>& benchmarks) {
  report_uncaught_bad_alloc();
  const Console console{.out = std::cout,
                        .err = std::cerr,
                        .colour = is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty(),
                        .progress = is_terminal(STDERR_FILENO)};
  const ExitCode code = run_program(with_default_command({argv, argv + argc}, benchmarks),
                                    benchmarks, *gpu::make_backend(), console);
  if (StopSignal::received() != 0) StopSignal::end_process();
  return static_cast<int>(code);
}

}  // namespace gpubench
