#pragma once

#include <span>
#include <string>

#include "common/base/embedded_file.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// The runs in reports/reference, by the name of their card.
std::span<const EmbeddedFile> recordings();

std::optional<Report> find_recording(const std::string& card);

/// Reads a result file, or when there is no such file, the recording of the card of that name.
Report load_report(const std::string& file_or_card);

}  // namespace gpubench
