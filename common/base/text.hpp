#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench {

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

/// Replaces control characters, so text from a file cannot inject escape codes or line breaks.
std::string printable(std::string_view text);

/// The message for a name that is not in `known`: it lists them all, or the nearest of many.
std::string unknown_name(std::string_view kind, std::string_view name,
                         std::vector<std::string> known);

/// "4 GiB" or "79.18 GiB".
std::string format_bytes(std::int64_t bytes);

}  // namespace gpubench
