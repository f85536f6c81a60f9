#include "reports/gates/health.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "common/base/text.hpp"
#include "common/device/throttle.hpp"
#include "common/measure/sampling/statistics.hpp"
#include "reports/gates/link_health.hpp"
#include "reports/gates/loss.hpp"
#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

using Verdict = Health::Verdict;
using Part = SmokeRow::Part;
using Texts = std::vector<std::string>;

bool is_under(std::optional<double> value, const Value& floor) {
  return value && as_number(floor) > value;
}

bool is_arithmetic(const Result& row) {
  return row.smoke_part() == Part::arithmetic || row.smoke_part() == Part::tensor;
}

bool is_unsteady(const Result& row) { return row.value && Figure::of(row).is_unsteady(); }

void append(Texts& texts, const Texts& more) {
  texts.insert(texts.end(), more.begin(), more.end());
}

Texts throttle_faults(const Result& row) {
  Texts faults;
  if (row.stats)
    std::ranges::copy_if(row.stats->throttle_reasons, std::back_inserter(faults),
                         throttle::is_fault);
  return faults;
}

/// Returns the reason, if any, why a row below its floor does not prove that the GPU is slow.
std::optional<std::string> excuse(const Result& row, bool has_reference) {
  if (row.limited_by >= LimitedBy::gpu_and_host) return "a busy host can cause that too";
  const bool rests_on_a_guess = row.peak.standing == Standing::inferred && !has_reference &&
                                !is_under(row.clock_hz, row.metrics["clock_floor_hz"]);
  if (rests_on_a_guess) return "but that peak is only inferred";
  return std::nullopt;
}

/// Suggests why these rows are slow: throttling, or one slow SM.
Texts likely_causes(const std::vector<const Result*>& rows, const std::vector<SmTime>& times) {
  constexpr double kUneven = 1.05;
  std::set<std::string> causes;
  bool on_chip = false;
  for (const Result* row : rows) {
    on_chip = on_chip || row->smoke_part() != Part::dram;
    for (const std::string& reason : row->stats.value().throttle_reasons) {
      if (!throttle::is_fault(reason)) causes.insert("likely cause: throttling, by " + reason);
    }
  }
  if (on_chip && !times.empty()) {
    std::vector<double> seconds;
    std::ranges::transform(times, std::back_inserter(seconds), &SmTime::seconds);
    const SmTime slowest = std::ranges::max(times, {}, &SmTime::seconds);
    if (const double ratio = slowest.seconds / summarize(seconds).median; ratio >= kUneven) {
      causes.insert(
          fmt::format("likely cause: one slow SM: number {} takes {:.0f}% longer than the median",
                      slowest.sm, 100 * (ratio - 1)));
    }
  }
  return {causes.begin(), causes.end()};
}

}  // namespace

std::optional<double> wide_floor(const Floors& floors, const Result& row) {
  const std::optional<Part> part = row.smoke_part();
  if (part == Part::shared) return floors.shared;
  if (part == Part::dram) return floors.dram;
  if (part == Part::link) return floors.link;
  if (part == Part::arithmetic) return floors.arithmetic;
  // How near tensor cores come to their peak depends on the instruction, so no floor fits all.
  return std::nullopt;
}

bool is_power_capped(const Result& row) {
  return row.limited_by == LimitedBy::power ||
         (row.stats && std::ranges::count(row.stats->throttle_reasons, throttle::kPowerCap) > 0);
}

std::optional<std::string> throttling_in(std::span<const Result> rows, std::int64_t device) {
  std::set<std::string> faults;
  for (const Result& row : rows) {
    if (row.device == device)
      std::ranges::copy(throttle_faults(row), std::inserter(faults, faults.end()));
  }
  if (faults.empty()) return std::nullopt;
  return fmt::format("throttled by {}", fmt::join(faults, ", "));
}

HealthJudge::HealthJudge(Device device, const Floors& floors, std::optional<Report> reference)
    : device_(std::move(device)), floors_(floors), reference_(std::move(reference)) {}

const Result* HealthJudge::recorded(const Result& row) const {
  if (!reference_) return nullptr;
  const auto found = std::ranges::find(reference_->results, row.id, &Result::id);
  if (found == reference_->results.end() || !found->fraction_of_peak) return nullptr;
  // Arrays shrunk to fit the free memory are not comparable: kernel ramp-up and tail cost more.
  if (as_number(row.params["size"]) < as_number(found->params["size"])) return nullptr;
  // A PCIe row is comparable only at the same link speed, since the overhead differs by link.
  return row.smoke_part() != Part::link || found->peak.value == row.peak.value ? &*found : nullptr;
}

bool HealthJudge::is_held_by_lowered_limit(const Result& row) const {
  return device_.condition.power.is_lowered() && is_power_capped(row);
}

bool HealthJudge::mark(Result& row) const {
  if (!row.value) return true;
  const bool is_link = row.smoke_part() == Part::link;
  // The DRAM peak does not depend on the SM clock, yet a lowered power limit reduces the bandwidth.
  const bool is_starved_dram = row.smoke_part() == Part::dram && is_held_by_lowered_limit(row);
  const Result* const reference = is_link || is_starved_dram ? nullptr : recorded(row);
  std::optional<double> floor = wide_floor(floors_, row);
  if (reference != nullptr) floor = floors_.of_reference * reference->fraction_of_peak.value();
  if (floor && row.fraction_of_peak) row.metrics.set("floor", *floor);

  // On-chip peaks scale with the clock, so the fraction of peak alone would miss a low clock.
  const bool has_full_power = !is_held_by_lowered_limit(row);
  if (row.smoke_part() == Part::shared && device_.reported.clock_hz > 0 && has_full_power) {
    row.metrics.set("clock_floor_hz",
                    static_cast<double>(device_.reported.clock_hz) *
                        (reference != nullptr ? floors_.of_reference : floors_.clock));
  }
  if (is_arithmetic(row) && reference != nullptr && has_full_power)
    row.metrics.set("rate_floor", floors_.of_reference_rate * reference->value.value());

  const bool meets = misses(row).empty() && throttle_faults(row).empty();
  if (row.metrics.has("floor") || !meets) row.metrics.set("meets_floor", meets);
  // Thermal throttling or a power brake is a fault even if seen once. A hardware slowdown is
  // measured again, because NVML may also report one during a clock change.
  const bool is_settled = std::ranges::any_of(throttle_faults(row), [](const std::string& reason) {
    return reason != throttle::kHardwareSlowdown;
  });
  return is_settled || (meets && row.status == Status::passed && !is_unsteady(row));
}

Texts HealthJudge::misses(const Result& row) const {
  Texts misses;
  if (is_under(row.fraction_of_peak, row.metrics["floor"])) {
    misses.push_back(fmt::format("{} is at {} of its peak, under its floor of {}", row.id,
                                 format_percent(row.fraction_of_peak.value()),
                                 format_percent(as_number(row.metrics["floor"]).value())));
  }
  if (is_under(row.clock_hz, row.metrics["clock_floor_hz"])) {
    misses.push_back(fmt::format("the clock is {:.0f} MHz, of a rated {:.0f}",
                                 row.clock_hz.value() / 1e6,
                                 static_cast<double>(device_.reported.clock_hz) / 1e6));
  }
  if (is_under(row.value, row.metrics["rate_floor"])) {
    misses.push_back(fmt::format("{} is at {} of the recorded rate, under its floor of {}", row.id,
                                 format_percent(row.value.value() / recorded(row)->value.value()),
                                 format_percent(floors_.of_reference_rate)));
  }
  return misses;
}

Texts HealthJudge::remarks(std::span<const Result> rows) const {
  Texts remarks;
  if (const PowerLimit& power = device_.condition.power; power.is_lowered()) {
    remarks.push_back(fmt::format(
        "the power limit was lowered to {:.0f} W from {:.0f} W, so the rates that it holds down "
        "are judged only at their own clock",
        power.watts.value(), power.default_watts.value()));
  }
  Texts unjudged;
  bool has_short_arrays = false;
  for (const Result& row : rows) {
    if (!row.value) continue;
    const Result* const reference = recorded(row);
    if (!row.metrics.has("floor")) unjudged.push_back(short_name(row));
    has_short_arrays |= reference_ && row.smoke_part() == Part::dram && reference == nullptr;
    if (row.smoke_part() == Part::link && reference != nullptr && misses(row).empty() &&
        row.value < floors_.of_reference * reference->value.value()) {
      remarks.push_back(fmt::format("{} is {} under the recorded run; is the host busy?",
                                    short_name(row),
                                    format_percent(1 - *row.value / reference->value.value())));
    }
  }
  if (has_short_arrays)
    remarks.emplace_back("little memory is free, so DRAM is compared only with the wide floor");
  if (!unjudged.empty())
    remarks.push_back("no floor is known, so speed was not judged: " + join(unjudged));
  return remarks;
}

Health HealthJudge::conclude(std::span<const Result> rows, const Observations& seen) const {
  Texts wrong;
  Texts slow;
  Texts doubts;
  std::vector<const Result*> slow_rows;
  std::map<std::string, Texts> throttled_rows;
  if (seen.shared_with_others) doubts.emplace_back("another process is using the GPU");
  for (const Result& row : rows) {
    const std::string trouble = fmt::format("{}: {}", row.id, row.reason.value_or(""));
    for (const std::string& reason : throttle_faults(row)) throttled_rows[reason].push_back(row.id);
    if (row.status == Status::failed || row.status == Status::error) {
      // After an error, the later rows only repeat it.
      if (wrong.empty()) wrong.push_back(trouble);
      continue;
    }
    if (seen.shared_with_others) continue;
    if (row.status != Status::passed) {
      doubts.push_back(trouble);
    } else if (is_unsteady(row)) {
      doubts.push_back(fmt::format("{} is unsteady: its samples spread by {}", row.id,
                                   format_percent(row.spread())));
    } else if (const Texts missed = misses(row); missed.empty()) {
      continue;
    } else if (const auto why = excuse(row, reference_.has_value())) {
      doubts.push_back(fmt::format("{}; {}", join(missed, "; "), *why));
    } else {
      append(slow, missed);
      slow_rows.push_back(&row);
    }
  }
  // The hardware itself reports throttling and link faults, so they count even on a shared GPU.
  for (const auto& [reason, ids] : throttled_rows)
    slow.push_back(fmt::format("throttled by {}, in {}", reason, join(ids)));
  const auto link = judge_link(device_.condition, seen.pcie);
  if (link && link->is_fault) slow.push_back(link->text);
  append(slow, likely_causes(slow_rows, seen.sm_times));

  if (std::ranges::none_of(rows, [](const Result& row) {
        return (row.smoke_part() == Part::dram || is_arithmetic(row)) &&
               (!row.value || row.metrics.has("floor"));
      }))
    doubts.emplace_back("neither memory nor arithmetic could be judged: their peaks are unknown");

  Health health{.floors = reference_ ? "reference" : "wide", .causes = wrong};
  if (!doubts.empty()) health.verdict = Verdict::inconclusive;
  if (!slow.empty()) health.verdict = Verdict::slow;
  if (!wrong.empty()) health.verdict = Verdict::faulty;
  append(health.causes, slow);
  append(health.causes, doubts);
  if (link && !link->is_fault) health.causes.push_back(link->text);
  append(health.causes, remarks(rows));
  return health;
}

}  // namespace gpubench
