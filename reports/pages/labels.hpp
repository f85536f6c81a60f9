// How values and rows are written for people: their labels, units and precision.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/measure/result.hpp"

namespace gpubench {

/// Formats a value in the quantity's notation. Null gives "-".
std::string show(const Value& value, const Quantity& as = {});

/// Finds the quantity called `name`, or else returns one with plain notation.
Quantity find_quantity(std::span<const Quantity> known, std::string_view name);

/// The metrics that get a column: the benchmark's own, then those that any row may have.
std::vector<Quantity> metric_columns(const Result& row);
std::span<const Quantity> property_quantities();
std::span<const Quantity> counter_quantities();
Quantity property_quantity(std::string_view name);
Quantity param_quantity(const Result& row, std::string_view name);
Quantity unit_of(const Result& row);

/// The texts of the benchmark's notes of this kind, for this row.
std::vector<std::string> notes_for(const Result& row, Note::Kind kind);

/// The benchmark and the values of its parameters: "shmem load 128 1024".
std::string short_name(const Result& row);

/// Whether all the rows have this parameter, with one value.
bool is_common_to(std::span<const Result> rows, const Fields::Entry& param);

/// The values of those parameters that not all of `rows` share.
std::string distinct_name(const Result& row, std::span<const Result> rows);

/// Formats the peak in the row's unit, with a "~" if it is only inferred.
std::string show_peak(const Result& row);

std::string format_percent(double fraction);

}  // namespace gpubench
