// The rule by which `compare` and `fleet` decide whether one result is worse than another.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "common/measure/result.hpp"

namespace gpubench {

/// No noise or variability excuses a loss this large.
inline constexpr double kLargestPassingLoss = 0.15;

/// The numbers from a measured row that `compare` and `fleet` need.
struct Figure {
  double value = 0;
  double spread = 0;
  double variability = 0;
  LimitedBy limited_by = LimitedBy::gpu;

  /// The row's result in a form comparable with `other`: its burst rate, if `other` has only that.
  static Figure of(const Result& row, const Result& other);
  static Figure of(const Result& row) { return of(row, row); }

  /// Whether its samples spread far more than those of such a row do on a healthy GPU.
  [[nodiscard]] bool is_unsteady() const;
};

/// Whether a power-limited row holds only its initial burst rate, as in version 0.1.0.
bool is_only_a_burst(const Result& row);

enum class Change : std::uint8_t {
  same,
  faster,
  slower,
  undecided,
  failed,
  skipped,
  unjudged,
  missing,
  added
};
constexpr auto names_of(Change /*tag*/) {
  return std::array{"same",    "faster",   "slower",  "undecided", "failed",
                    "skipped", "unjudged", "missing", "added"};
}

ExitCode exit_code(Change change);

struct Ruling {
  Change change = Change::same;
  std::optional<double> loss;
  std::optional<double> allowed;
  std::optional<std::string> doubt;  ///< Why it is undecided.
};

/// How much worse `value` is than `base`, as a fraction of `base`. Negative is better.
double loss(const std::string& unit, double base, double value);

Ruling judge_loss(const std::string& unit, const Figure& base, const Figure& fresh,
                  double threshold);

}  // namespace gpubench
