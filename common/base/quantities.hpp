// Numbers as users type them. Units ignore letter case. Each function throws InputError.
#pragma once

#include <cstdint>
#include <string_view>

namespace gpubench {

/// Parses a non-negative decimal integer.
std::int64_t parse_integer(std::string_view text);

/// Parses an integer that may have a suffix for a power of 1000: "800k", "80M".
std::int64_t parse_count(std::string_view text);

/// "4096", "4GB" (powers of 1000), "1.5GiB" or "4G" (powers of 1024).
std::int64_t parse_bytes(std::string_view text);

/// "0.5" or "1e6", and not negative.
double parse_real(std::string_view text);

/// "3%" or "3" is 0.03.
double parse_percent(std::string_view text);

/// "0.5", "2s" or "500ms".
double parse_seconds(std::string_view text);

}  // namespace gpubench
