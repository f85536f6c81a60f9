// Where the program is running.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace gpubench {

/// Returns an environment variable, or an empty string if it is not set.
std::string environment(const char* name);

/// GPUBENCH_HOST, or the machine's own name.
std::string host_name();

/// Describes a run that starts now.
RunInfo start_run(const std::vector<std::string>& argv, const std::string& backend);

/// Replaces {host} with the host name, and {job} with the scheduler's or CI system's job id.
std::string expand_path(std::string path);

}  // namespace gpubench
