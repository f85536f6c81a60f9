// Result files. docs/result.schema.json is their schema.
#pragma once

#include <string>

#include "common/base/json_input.hpp"
#include "reports/report.hpp"

namespace gpubench {

std::string to_json(const Report& report);
std::string findings_json(ExitCode code, const std::vector<std::string>& notes,
                          const std::vector<Fields>& rows);

/// Throws InputError for anything but a result file that this version understands.
Report read_report(const JsonNode& file);

}  // namespace gpubench
