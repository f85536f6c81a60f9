#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace gpubench {

struct Mismatch {
  std::int64_t index = 0;
  std::optional<double> expected;  ///< Empty once read back from JSON, which has no NaN.
  std::optional<double> actual;
};

/// The result of verifying a case's output.
struct Check {
  std::string method;       ///< What was compared, for a reader of the result.
  std::int64_t values = 0;  ///< How many were compared.
  std::int64_t mismatches = 0;
  std::optional<Mismatch> first_mismatch;

  /// A check that compared nothing has not passed.
  [[nodiscard]] bool passed() const { return values > 0 && mismatches == 0; }
};

/// Combines two checks. The second's indices are offset by the first's number of values.
inline Check operator+(Check first, const Check& second) {
  if (!first.first_mismatch && second.first_mismatch) {
    first.first_mismatch = second.first_mismatch;
    first.first_mismatch->index += first.values;
  }
  first.method += "; " + second.method;
  first.values += second.values;
  first.mismatches += second.mismatches;
  return first;
}

/// Checks a single number for exact equality.
template <class T>
Check check_one(std::string method, T expected, std::type_identity_t<T> actual) {
  if (actual == expected) return {.method = std::move(method), .values = 1};
  return {std::move(method), 1, 1,
          Mismatch{0, static_cast<double>(expected), static_cast<double>(actual)}};
}

}  // namespace gpubench
