// What results of version 0.1.0 do not say themselves. It is data, in migration-0.1.0.json, because
// gpubench-plot needs it too. That file describes a release, and so never changes.
#pragma once

#include <span>

#include "common/base/embedded_file.hpp"
#include "common/base/json_input.hpp"
#include "common/measure/result.hpp"

namespace gpubench {

std::span<const EmbeddedFile> migration_files();

/// Its `benchmarks` are the descriptions for a result that holds none.
const JsonNode& first_release();

/// Gives a row without `limited_by` that of the first rule that it meets.
void add_limited_by(Result& row);

}  // namespace gpubench
