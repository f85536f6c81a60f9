// Supplies the fields that result files of version 0.1.0 lack. They are in migration-0.1.0.json,
// because gpubench-plot needs them too. That file describes a past release, so it never changes.
#pragma once

#include <span>

#include "common/base/embedded_file.hpp"
#include "common/base/json_input.hpp"
#include "common/measure/result.hpp"

namespace gpubench {

std::span<const EmbeddedFile> migration_files();

/// The parsed migration file. Its `benchmarks` describe the rows of a file without descriptions.
const JsonNode& first_release();

/// Fills in a missing `limited_by` from the first migration rule that matches the row.
void add_limited_by(Result& row);

}  // namespace gpubench
