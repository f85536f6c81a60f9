// Recognises a measured result by its contents, so that other output does not overwrite it.
#pragma once

#include <optional>
#include <string>

#include "tools/cli/request.hpp"

namespace gpubench {

/// The format of the measurement in this file, even if it is cut off or another tool saved it
/// again. Empty for planned rows, verdicts and other files. Throws InputError if it is unreadable.
std::optional<Format> format_of_measurement(const std::string& path);

}  // namespace gpubench
