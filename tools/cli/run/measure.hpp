#pragma once

#include <string>

#include "common/base/errors.hpp"
#include "tools/cli/output/outputs.hpp"
#include "tools/cli/run/session.hpp"

namespace gpubench {

/// Carries out a request that is about a GPU, and writes its rows however the run ends: in full, by
/// a signal, or in a hang. A refusal throws, and writes nothing.
ExitCode measure(const Request& request, const Session& session, const Outputs& outputs,
                 const RunInfo& run);

/// The message for a machine that cannot be measured.
std::string describe(const NoGpuError& error);

}  // namespace gpubench
