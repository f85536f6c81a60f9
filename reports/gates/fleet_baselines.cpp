#include "reports/gates/fleet_baselines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/measure/sampling/statistics.hpp"
#include "reports/gates/health.hpp"
#include "reports/pages/labels.hpp"
#include "reports/reference/recordings.hpp"

namespace gpubench {
namespace {

/// Results from healthy cards of one model differ by at most this fraction.
constexpr double kWidestScatter = 0.1;

Comparison compare_figures(const Result& row, const Figure& base, const Figure& figure,
                           double threshold, const char* baseline) {
  const Ruling ruling = judge_loss(row.unit, base, figure, threshold);
  if (exit_code(ruling.change) == ExitCode::ok) return {ruling.change};
  const Quantity unit = unit_of(row);
  if (figure.is_unsteady()) return {ruling.change, row.id + ": " + ruling.doubt.value()};
  return {ruling.change, fmt::format("{} is {} behind {}: {} against {} {}{}", row.id,
                                     format_percent(ruling.loss.value()), baseline,
                                     show(figure.value, unit), show(base.value, unit), unit.label,
                                     ruling.doubt ? "; " + *ruling.doubt : "")};
}

/// Only rows near their peak match across cards. Others depend on which chip units are disabled.
bool is_alike_on_every_card(const Result& recorded) {
  constexpr double kNearPeak = 0.85;
  return recorded.limited_by <= LimitedBy::power && recorded.fraction_of_peak > kNearPeak;
}

}  // namespace

PowerLimit power_limit_of(const DeviceRecord& device) {
  return {as_number(device.properties["power_limit_watts"]),
          as_number(device.properties["default_power_limit_watts"])};
}

GroupBaseline::GroupBaseline(const Result& row, std::span<const Figure> figures, bool has_recording)
    : row_(row) {
  // Converts a median absolute deviation to three standard deviations of a normal distribution.
  constexpr double kDeviations = 3 * 1.4826;
  std::vector<double> values;
  for (const Figure& figure : figures) {
    values.push_back(figure.value);
    middle_.limited_by = std::max(middle_.limited_by, figure.limited_by);
    middle_.variability = std::max(middle_.variability, figure.variability);
  }
  std::ranges::sort(values, [&](double a, double b) { return is_time(row.unit) ? a < b : a > b; });
  const double best = values.front();

  // The reference is the best GPU in a group of up to three, and otherwise at most the second best.
  // If the result varies by chance or has a recording, the best tenth of the GPUs is passed over.
  const bool follows_luck = middle_.variability > 0 || middle_.limited_by != LimitedBy::gpu;
  const std::size_t rank = std::max<std::size_t>(
      follows_luck || has_recording ? values.size() / 10 : 0, values.size() > 3 ? 1 : 0);
  std::erase_if(values, [&, good = values[rank]](double value) {
    return loss(row.unit, good, value) > kWidestScatter;
  });
  middle_.value = summarize(values).median;
  for (double& value : values) value = std::abs(value / middle_.value - 1);
  scatter_ = std::min(kDeviations * summarize(values).median, kWidestScatter);

  if (!has_recording && middle_.limited_by <= LimitedBy::power &&
      loss(row.unit, best, middle_.value) > kWidestScatter + middle_.variability)
    lone_best_ = best;
}

Comparison GroupBaseline::judge(const Figure& figure, double threshold) const {
  Comparison found = compare_figures(row_, middle_, figure, std::max(threshold, scatter_),
                                     "the healthy part of its group");
  if (!lone_best_ || !found.text.empty()) return found;
  const double behind = loss(row_.unit, *lone_best_, figure.value);
  if (behind <= std::max(threshold, kWidestScatter)) return found;
  return {Change::undecided,
          fmt::format("{} is {} behind the best of its group, as are most GPUs in the group",
                      row_.id, format_percent(behind))};
}

RecordedBaselines::RecordedBaselines(const Floors& floors) : floors_(floors) {
  for (const EmbeddedFile& file : recordings()) {
    const Report report = find_recording(std::string(file.name)).value();
    Recording& recording = recordings_.emplace_back(Recording{report.devices.front()});
    for (const Result& row : report.results) {
      if (is_alike_on_every_card(row)) recording.rows.emplace(row.id, row);
    }
  }
}

const RecordedBaselines::Recording* RecordedBaselines::recording_of(
    const DeviceRecord& device) const {
  const auto found = std::ranges::find_if(recordings_, [&](const Recording& each) {
    // A card that has lost SMs keeps its name, and a MIG slice does not.
    return each.device.card == device.card && each.device.name == device.name;
  });
  return found == recordings_.end() ? nullptr : &*found;
}

const Result* RecordedBaselines::recorded(const DeviceRecord& device, const Result& row) const {
  const Recording* const recording = recording_of(device);
  if (recording == nullptr) return nullptr;
  const auto found = recording->rows.find(row.id);
  const bool is_alike = found != recording->rows.end() &&
                        as_number(row.params["size"]) == as_number(found->second.params["size"]);
  return is_alike ? &found->second : nullptr;
}

std::optional<Comparison> RecordedBaselines::judge(const DeviceRecord& device, const Result& row,
                                                   double threshold) const {
  const Result* const reference = recorded(device, row);
  if (reference == nullptr) return judge_share(device, row);
  Figure base = Figure::of(*reference, row);
  if (power_limit_of(device).is_lowered() && is_power_capped(row)) {
    // Under a lowered power limit, scale the baseline to the row's clock, if the peak scales too.
    if (!row.peak.value || row.peak.value == row.peak.rated) return judge_share(device, row);
    base.value = reference->fraction_of_peak.value() * *row.peak.value;
  }
  return compare_figures(row, base, Figure::of(row, *reference),
                         std::max(threshold, 1 - floors_.of_reference), "the recorded run");
}

std::optional<Comparison> RecordedBaselines::judge_share(const DeviceRecord& device,
                                                         const Result& row) const {
  // Other cards of a recorded architecture run the same code on the same SMs.
  constexpr double kOfSameArchitecture = 0.7;
  std::optional<double> floor = wide_floor(floors_, row);
  // Dividing by the peak at the rated clock also catches a clock that has dropped.
  const bool is_capped = is_power_capped(row);
  const std::optional<double> peak =
      (is_capped && power_limit_of(device).is_lowered()) || !row.peak.rated ? row.peak.value
                                                                            : row.peak.rated;
  if (!floor || !(peak > 0)) return std::nullopt;
  for (const Recording& each : recordings_) {
    const auto found = each.rows.find(row.id);
    if (each.device.arch == device.arch && found != each.rows.end())
      floor = std::max(*floor, kOfSameArchitecture * found->second.fraction_of_peak.value());
  }
  const double share = row.value.value() / peak.value();
  if (share >= *floor) return Comparison{};
  // On a small card, the default power limit alone may lower the clock enough to miss the floor.
  const bool is_the_caps_doing = is_capped && row.value >= *floor * row.peak.value.value_or(0);
  const bool is_certain = row.peak.standing != Standing::inferred && !is_the_caps_doing &&
                          row.limited_by == LimitedBy::gpu && !Figure::of(row).is_unsteady();
  return Comparison{
      is_certain ? Change::slower : Change::undecided,
      fmt::format("{} is at {} of its {}peak, under its floor of {}", row.id, format_percent(share),
                  row.peak.standing == Standing::inferred ? "inferred " : "",
                  format_percent(*floor))};
}

}  // namespace gpubench
