#include "reports/gates/loss.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

/// The largest loss that the sample spread of two steady results may excuse.
constexpr double kMostNoise = 0.02;
/// A loss this large is reported as undecided even in a row that depends partly on the host.
constexpr double kLargeLossWithHost = 0.25;

/// The epsilon makes a loss of exactly the limit, such as 15%, count despite rounding.
bool reaches(double lost, double limit) { return lost > limit - 1e-9; }

}  // namespace

bool is_only_a_burst(const Result& row) {
  return row.limited_by == LimitedBy::power && !row.metrics.has("burst");
}

Figure Figure::of(const Result& row, const Result& other) {
  // A healthy H100 sustains about 90% of its burst rate. Less than this ratio counts as a loss.
  constexpr double kLeastSettledOverBurst = 0.85;
  const auto burst = is_only_a_burst(other) ? as_number(row.metrics["burst"]) : std::nullopt;
  const double value = row.value.value();
  return {burst ? std::min(*burst, value / kLeastSettledOverBurst) : value, row.spread(),
          row.variability.value_or(0), row.limited_by.value_or(LimitedBy::gpu)};
}

bool Figure::is_unsteady() const {
  constexpr double kUsualSpread = 0.05;
  return limited_by != LimitedBy::host && spread > kUsualSpread + 2 * variability;
}

ExitCode exit_code(Change change) {
  switch (change) {
    case Change::failed: return ExitCode::wrong_result;
    case Change::slower: return ExitCode::too_slow;
    case Change::skipped:
    case Change::undecided: return ExitCode::inconclusive;
    default: return ExitCode::ok;
  }
}

double loss(const std::string& unit, double base, double value) {
  return (is_time(unit) ? value - base : base - value) / base;
}

Ruling judge_loss(const std::string& unit, const Figure& base, const Figure& fresh,
                  double threshold) {
  const double lost = loss(unit, base.value, fresh.value);
  const LimitedBy limited_by = std::max(base.limited_by, fresh.limited_by);
  if (limited_by == LimitedBy::host) return {Change::unjudged, lost};

  const double usual = threshold + std::max(base.variability, fresh.variability);
  const double noise = base.spread + fresh.spread;
  const double allowed =
      std::min(usual + std::min(noise, kMostNoise), std::max(threshold, kLargestPassingLoss));
  const auto undecided = [&](const std::string& doubt) {
    return Ruling{Change::undecided, lost, allowed, doubt};
  };
  if (base.is_unsteady() || fresh.is_unsteady()) {
    return undecided(fmt::format("its samples spread by {}, far more than is usual",
                                 format_percent(std::max(base.spread, fresh.spread))));
  }
  if (lost < -allowed) return {Change::faster, lost, allowed};
  if (lost <= 0 || !reaches(lost, allowed)) return {Change::same, lost, allowed};
  if (limited_by == LimitedBy::gpu_and_host) {
    return reaches(lost, kLargeLossWithHost) ? undecided("a busy host can cause that too")
                                             : Ruling{Change::unjudged, lost, allowed};
  }
  if (lost <= usual + noise) return undecided("its noise and variability may explain that");
  return {Change::slower, lost, allowed};
}

}  // namespace gpubench
