#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/request.hpp"

namespace gpubench {

/// `argv` starts with the program's name. Throws InputError.
Request parse_command_line(const std::vector<std::string>& argv,
                           std::span<const Benchmark> benchmarks, const std::string& version);

/// Whether `argv` contains `--json -`. This works even if the command line does not parse.
bool asks_for_json_on_stdout(const std::vector<std::string>& argv);

/// A program with one benchmark runs it when it is given no command.
std::vector<std::string> with_default_command(std::vector<std::string> argv,
                                              std::span<const Benchmark> benchmarks);

}  // namespace gpubench
