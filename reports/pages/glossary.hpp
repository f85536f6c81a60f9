// How named values are shown to people: their labels, units and precision.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/measure/result.hpp"

namespace gpubench {

struct Term {
  std::string_view key;
  std::string_view label;
  std::string (*format)(double) = nullptr;  ///< Without one, the value is shown as it is.
  bool bar = false;

  /// Null is "-".
  [[nodiscard]] std::string show(const Value& value) const;
};

/// The metrics that get a column, in the columns' order. The rest are only in JSON and CSV.
std::span<const Term> metric_terms();
std::span<const Term> property_terms();
std::span<const Term> counter_terms();
Term property_term(std::string_view key);
Term param_term(std::string_view benchmark, std::string_view key);

/// A row's unit as people write it: the key "B/s" has the label "GB/s".
Term unit_term(std::string_view benchmark, std::string_view unit);

/// The benchmark and the values of its parameters: "shmem load 128 1024".
std::string short_name(const Result& row);

/// Whether all the rows have this parameter, with one value.
bool is_common_to(std::span<const Result> rows, const Fields::Entry& param);

/// The values of those parameters that not all of `rows` share.
std::string distinct_name(const Result& row, std::span<const Result> rows);

/// In the row's unit, and marked when it is only inferred.
std::string show_peak(const Result& row);

std::string format_percent(double fraction);

}  // namespace gpubench
