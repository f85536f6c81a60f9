#pragma once

#include <string>

#include "common/base/errors.hpp"
#include "tools/cli/output/outputs.hpp"
#include "tools/cli/run/session.hpp"

namespace gpubench {

/// Runs a GPU command, and writes its rows whether it finishes, is interrupted or hangs. A request
/// that is rejected before any row runs throws, and writes nothing.
ExitCode measure(const Request& request, const Session& session, const Outputs& outputs,
                 const RunInfo& run);

/// The message for a machine that cannot be measured.
std::string describe(const NoGpuError& error);

}  // namespace gpubench
