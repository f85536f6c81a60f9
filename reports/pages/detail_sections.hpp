// What some rows have to show beyond their line in the table.
#pragma once

#include <optional>
#include <span>

#include "common/measure/result.hpp"
#include "reports/pages/page.hpp"

namespace gpubench {

/// For the rows of `--counters`.
std::optional<Section> counter_section(std::span<const Result> rows);

/// For a row of `--per-sm`.
std::optional<Section> per_sm_section(const Result& row);

/// A diagram of which lanes access which bank, for a row of `layout`.
std::optional<Section> bank_section(const Result& row);

/// Each kernel's share of a traced call that runs several.
std::optional<Section> kernel_section(const Result& row);

}  // namespace gpubench
