// Where the program is running.
#pragma once

#include <string>

namespace gpubench {

/// Empty when it is not set.
std::string environment(const char* name);

/// GPUBENCH_HOST, or the machine's own name.
std::string host_name();

/// Puts the host's name for {host}, and the scheduler's or CI system's id for {job}.
std::string expand_path(std::string path);

}  // namespace gpubench
