#include "reports/fleet_yardsticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/statistics.hpp"
#include "reports/glossary.hpp"
#include "reports/health.hpp"
#include "reports/recordings.hpp"

namespace gpubench {
namespace {

/// Healthy cards of one kind lie within this of each other.
constexpr double kWidestScatter = 0.1;

Comparison compare_figures(const Result& row, const Figure& base, const Figure& figure,
                           double threshold, const char* yardstick) {
  const Ruling ruling = judge_loss(row.unit, base, figure, threshold);
  if (exit_code(ruling.change) == ExitCode::ok) return {ruling.change};
  const Term unit = unit_term(row.benchmark, row.unit);
  if (figure.is_unsteady()) return {ruling.change, row.id + ": " + ruling.doubt.value()};
  return {ruling.change,
          fmt::format("{} is {} behind {}: {} against {} {}{}", row.id,
                      format_percent(ruling.loss.value()), yardstick, unit.show(figure.value),
                      unit.show(base.value), unit.label, ruling.doubt ? "; " + *ruling.doubt : "")};
}

/// Rows further from their peak depend on which parts of the chip a card was left with.
bool is_alike_on_every_card(const Result& recorded) {
  constexpr double kNearPeak = 0.85;
  return recorded.limited_by <= LimitedBy::power && recorded.fraction_of_peak > kNearPeak;
}

}  // namespace

HealthyPart::HealthyPart(const Result& row, std::span<const Figure> figures) : row_(row) {
  // Three standard deviations of a normal spread, taken from the median distance to the median.
  constexpr double kDeviations = 3 * 1.4826;
  std::vector<double> values;
  for (const Figure& figure : figures) {
    values.push_back(figure.value);
    middle_.limited_by = std::max(middle_.limited_by, figure.limited_by);
  }
  std::ranges::sort(values, [&](double a, double b) { return is_time(row.unit) ? a < b : a > b; });
  // A tenth of the way down, so that a lucky few do not condemn the rest. One GPU alone sets the
  // mark only where it is one of up to three.
  const double good = values[values.size() > 3 ? std::max<std::size_t>(values.size() / 10, 1) : 0];
  std::erase_if(values, [&](double value) { return loss(row.unit, good, value) > kWidestScatter; });
  middle_.value = summarize(values).median;
  for (double& value : values) value = std::abs(value / middle_.value - 1);
  scatter_ = std::min(kDeviations * summarize(values).median, kWidestScatter);
}

Comparison HealthyPart::judge(const Figure& figure, double threshold) const {
  return compare_figures(row_, middle_, figure, std::max(threshold, scatter_),
                         "the healthy part of its group");
}

std::optional<Comparison> HealthyPart::doubt_from(const Figure& figure) const {
  const double behind = loss(row_.unit, figure.value, middle_.value);
  if (middle_.limited_by > LimitedBy::power || behind < kLargestPassingLoss) return std::nullopt;
  return Comparison{Change::undecided,
                    fmt::format("in {} most of its group are {} behind it, and may all be slow",
                                row_.id, format_percent(behind))};
}

KnownFigures::KnownFigures(const Floors& floors) : floors_(floors) {
  for (const EmbeddedFile& file : recordings()) {
    const Report report = find_recording(std::string(file.name)).value();
    Recording& recording = recordings_.emplace_back(Recording{report.devices.front()});
    for (const Result& row : report.results) {
      if (is_alike_on_every_card(row)) recording.rows.emplace(row.id, row);
    }
  }
}

const KnownFigures::Recording* KnownFigures::recording_of(const DeviceRecord& device) const {
  const auto found = std::ranges::find_if(recordings_, [&](const Recording& each) {
    return each.device.card == device.card && device.properties["partitioned"] != Value(true) &&
           as_number(each.device.properties["sms"]) == as_number(device.properties["sms"]);
  });
  return found == recordings_.end() ? nullptr : &*found;
}

std::optional<Comparison> KnownFigures::judge(const DeviceRecord& device, const Result& row,
                                              double threshold) const {
  const PowerLimit power{as_number(device.properties["power_limit_watts"]),
                         as_number(device.properties["default_power_limit_watts"])};
  const Recording* const recording = recording_of(device);
  if (recording != nullptr && !(power.is_lowered() && is_power_capped(row))) {
    const auto found = recording->rows.find(row.id);
    if (found != recording->rows.end() &&
        as_number(row.params["size"]) == as_number(found->second.params["size"])) {
      const Result& recorded = found->second;
      return compare_figures(row, Figure::of(recorded, row), Figure::of(row, recorded),
                             std::max(threshold, 1 - floors_.of_reference), "the recorded run");
    }
  }
  return judge_share(device, row);
}

std::optional<Comparison> KnownFigures::judge_share(const DeviceRecord& device,
                                                    const Result& row) const {
  // Other cards of a recorded architecture run the same code on the same SMs.
  constexpr double kOfSameArchitecture = 0.7;
  std::optional<double> floor = wide_floor(floors_, row);
  // The rated peak also shows a clock that has fallen, but a healthy card lowers that to save
  // power.
  const std::optional<double> peak =
      is_power_capped(row) || !row.peak.rated ? row.peak.value : row.peak.rated;
  if (!floor || !(peak > 0)) return std::nullopt;
  for (const Recording& each : recordings_) {
    const auto found = each.rows.find(row.id);
    if (each.device.arch == device.arch && found != each.rows.end())
      floor = std::max(*floor, kOfSameArchitecture * found->second.fraction_of_peak.value());
  }
  const double share = row.value.value() / peak.value();
  if (share >= *floor) return Comparison{};
  const bool is_certain = row.peak.standing != Standing::inferred && !Figure::of(row).is_unsteady();
  return Comparison{
      is_certain ? Change::slower : Change::undecided,
      fmt::format("{} is at {} of its {}peak, under its floor of {}", row.id, format_percent(share),
                  row.peak.standing == Standing::inferred ? "inferred " : "",
                  format_percent(*floor))};
}

}  // namespace gpubench
