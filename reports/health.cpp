#include "reports/health.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "common/statistics.hpp"
#include "reports/glossary.hpp"

namespace gpubench {
namespace {

using Verdict = Health::Verdict;

bool is_slow(const Result& row) { return row.metrics["meets_floor"] == Value(false); }

double wide_floor(const Floors& floors, const std::string& benchmark) {
  if (benchmark == "shmem") return floors.shared;
  if (benchmark == "global") return floors.dram;
  return benchmark == "compute" ? floors.arithmetic : floors.link;
}

bool is_under(std::optional<double> value, const Value& floor) {
  return value && as_number(floor) > value;
}

std::optional<std::string> slow_sm(const std::vector<SmTime>& times) {
  constexpr double kUneven = 1.05;
  if (times.empty()) return std::nullopt;
  std::vector<double> seconds;
  std::ranges::transform(times, std::back_inserter(seconds), &SmTime::seconds);
  const SmTime slowest = std::ranges::max(times, {}, &SmTime::seconds);
  const double ratio = slowest.seconds / summarize(seconds).median;
  if (ratio < kUneven) return std::nullopt;
  return fmt::format("one slow SM: number {} takes {:.0f}% longer than the median", slowest.sm,
                     100 * (ratio - 1));
}

std::optional<std::string> narrow_link(PcieLink link, PcieLink most) {
  if (!link.lanes || !link.generation ||
      (link.lanes >= most.lanes && link.generation >= most.generation))
    return std::nullopt;
  return fmt::format("a narrow link: PCIe {} x{}, of at most {} x{}", *link.generation, *link.lanes,
                     most.generation.value_or(*link.generation), most.lanes.value_or(*link.lanes));
}

}  // namespace

HealthJudge::HealthJudge(Device device, const Floors& floors, std::optional<Report> reference)
    : device_(std::move(device)), floors_(floors), reference_(std::move(reference)) {}

const Result* HealthJudge::recorded(const Result& row) const {
  if (!reference_) return nullptr;
  const auto found = std::ranges::find(reference_->results, row.id, &Result::id);
  if (found == reference_->results.end() || !found->fraction_of_peak) return nullptr;
  // Arrays that little free memory has cut short lose more to a kernel's start and end.
  if (as_number(row.params["size"]) < as_number(found->params["size"])) return nullptr;
  // Another link has another overhead.
  return row.benchmark != "transfer" || found->peak.value == row.peak.value ? &*found : nullptr;
}

bool HealthJudge::mark(Result& row) const {
  if (!row.value) return true;
  // The link's speed is as much the host's as the card's, and falls with the host's other users.
  const Result* const reference = row.benchmark == "transfer" ? nullptr : recorded(row);
  if (row.fraction_of_peak) {
    row.metrics.set("floor", reference != nullptr
                                 ? floors_.of_reference * reference->fraction_of_peak.value()
                                 : wide_floor(floors_, row.benchmark));
  }
  // On-chip peaks follow the clock, so a low one is caught apart. Arithmetic may be held back by a
  // power limit that the site chose; shared memory draws half as much.
  if (row.benchmark == "shmem" && device_.reported.clock_hz > 0) {
    row.metrics.set("clock_floor_hz",
                    static_cast<double>(device_.reported.clock_hz) *
                        (reference != nullptr ? floors_.of_reference : floors_.clock));
  }
  const bool meets = !is_under(row.fraction_of_peak, row.metrics["floor"]) &&
                     !is_under(row.clock_hz, row.metrics["clock_floor_hz"]);
  if (row.fraction_of_peak || !meets) row.metrics.set("meets_floor", meets);
  return meets && row.status == Status::passed;
}

std::vector<std::string> HealthJudge::causes_of_slowness(std::span<const Result> rows,
                                                         const Observations& seen) const {
  std::vector<std::string> causes;
  std::set<std::string> throttles;
  bool on_chip = false;
  for (const Result& row : rows) {
    if (!is_slow(row)) continue;
    if (is_under(row.fraction_of_peak, row.metrics["floor"])) {
      causes.push_back(fmt::format("{} is at {} of its peak, under its floor of {}", row.id,
                                   format_percent(row.fraction_of_peak.value()),
                                   format_percent(as_number(row.metrics["floor"]).value())));
    }
    if (is_under(row.clock_hz, row.metrics["clock_floor_hz"])) {
      causes.push_back(fmt::format("the clock is {:.0f} MHz, of a rated {:.0f}",
                                   row.clock_hz.value() / 1e6,
                                   static_cast<double>(device_.reported.clock_hz) / 1e6));
    }
    throttles.insert(row.stats->throttle_reasons.begin(), row.stats->throttle_reasons.end());
    on_chip = on_chip || row.benchmark == "shmem" || row.benchmark == "compute";
  }
  for (const std::string& reason : throttles)
    causes.push_back("likely cause: throttling, by " + reason);
  if (const auto cause = slow_sm(seen.sm_times); cause && on_chip)
    causes.push_back("likely cause: " + *cause);
  return causes;
}

Health HealthJudge::conclude(std::span<const Result> rows, const Observations& seen) const {
  Health health{.floors = has_reference() ? "reference" : "wide"};
  const auto blame = [&](Verdict verdict, std::initializer_list<Status> statuses) {
    for (const Result& row : rows) {
      if (health.verdict != Verdict::healthy || std::ranges::count(statuses, row.status) == 0)
        continue;
      health = {verdict, health.floors, {fmt::format("{}: {}", row.id, row.reason.value_or(""))}};
    }
  };
  blame(Verdict::faulty, {Status::failed, Status::error});
  if (health.verdict == Verdict::healthy && seen.shared_with_others) {
    health = {Verdict::inconclusive, health.floors, {"another process is using the GPU"}};
  }
  blame(Verdict::inconclusive, {Status::suspect, Status::skipped});
  if (health.verdict == Verdict::healthy && std::ranges::any_of(rows, is_slow)) {
    health = {Verdict::slow, health.floors, causes_of_slowness(rows, seen)};
  }
  // Said even of a healthy GPU, since some machines are built so and others have a bad slot.
  if (const auto note = narrow_link(seen.link, device_.condition.max_link))
    health.causes.push_back(*note);
  for (const Result& row : rows) {
    const Result* const reference = row.benchmark == "transfer" ? recorded(row) : nullptr;
    if (reference == nullptr || !row.value ||
        row.value >= floors_.of_reference * reference->value.value_or(0))
      continue;
    health.causes.push_back(fmt::format("{} is {} under the recorded run; is the host busy?",
                                        short_name(row),
                                        format_percent(1 - *row.value / reference->value.value())));
  }
  if (has_reference() && std::ranges::any_of(rows, [&](const Result& row) {
        return row.benchmark == "global" && recorded(row) == nullptr;
      }))
    health.causes.emplace_back("little memory is free, so DRAM is held only to the wide floor");
  const auto unjudged = std::ranges::count_if(
      rows, [](const Result& row) { return row.value && !row.fraction_of_peak; });
  if (unjudged > 0)
    health.causes.push_back(
        fmt::format("rows without a peak, whose speed was not judged: {}", unjudged));
  return health;
}

ExitCode exit_code(Verdict verdict) {
  constexpr std::array kCodes{ExitCode::ok, ExitCode::too_slow, ExitCode::wrong_result,
                              ExitCode::inconclusive};
  return kCodes.at(static_cast<std::size_t>(verdict));
}

ExitCode exit_code(const Report& report) {
  ExitCode code = exit_code(report.results);
  for (const DeviceRecord& device : report.devices) {
    if (device.health) code = graver(code, exit_code(device.health->verdict));
  }
  return code;
}

}  // namespace gpubench
