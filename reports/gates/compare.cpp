#include "reports/gates/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "reports/gates/health.hpp"
#include "reports/gates/loss.hpp"
#include "reports/gates/row_pairs.hpp"
#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

struct Line : Ruling {
  RowPair rows;
  Value base_value;
  Value fresh_value;
};

/// What is wrong with a GPU or a run as a whole.
struct Finding {
  ExitCode code;
  std::string suite;
  std::string name;
  std::string text;
};

Line judge(const RowPair& pair, double threshold, bool gpu_was_busy) {
  const auto value_of = [](const Result* row) { return row ? or_null(row->value) : Value(); };
  const auto unpaired = [&](Change change, const std::optional<std::string>& doubt = {}) {
    return Line{
        {.change = change, .doubt = doubt}, pair, value_of(pair.base), value_of(pair.fresh)};
  };
  const bool has_base = pair.base != nullptr && pair.base->value > 0;
  if (pair.fresh == nullptr)
    return unpaired(has_base && pair.was_asked_for ? Change::skipped : Change::missing);
  const Result& fresh = *pair.fresh;
  if (fresh.status == Status::failed || fresh.status == Status::error)
    return unpaired(Change::failed);
  if (!fresh.value) return unpaired(has_base ? Change::skipped : Change::unjudged);
  if (pair.base != nullptr && exit_code({pair.base, 1}) == ExitCode::wrong_result)
    return unpaired(Change::undecided, "it failed in BASE");
  if (!has_base) {
    return fresh.status == Status::passed ? unpaired(Change::added)
                                          : unpaired(Change::undecided, fresh.reason);
  }
  const Result& base = *pair.base;
  if (base.unit != fresh.unit) return unpaired(Change::undecided, "its unit has changed");

  const Figure before = Figure::of(base, fresh);
  const Figure after = Figure::of(fresh, base);
  Line line{judge_loss(fresh.unit, before, after, threshold), pair, before.value, after.value};
  const Result& doubtful = fresh.status == Status::suspect ? fresh : base;
  if (doubtful.status == Status::suspect || gpu_was_busy) {
    line.change = Change::undecided;
    line.doubt = doubtful.reason;
  } else if (fresh.status == Status::unchecked && line.change != Change::slower) {
    line.change = Change::undecided;
    line.doubt = "its result was not checked";
  }
  return line;
}

bool has_verdict(const DeviceRecord& device, Health::Verdict verdict) {
  return device.health && device.health->verdict == verdict;
}

std::vector<Line> judge_rows(const Report& base, const Report& fresh, double threshold) {
  std::set<std::int64_t> busy;
  for (const DeviceRecord& device : fresh.devices) {
    if (has_verdict(device, Health::Verdict::inconclusive)) busy.insert(device.index);
  }
  std::vector<Line> lines;
  for (const RowPair& pair : pair_rows(base, fresh))
    lines.push_back(judge(pair, threshold, busy.contains(pair.device)));
  return lines;
}

/// Adds problems of a whole run or GPU. In NEW they keep their own exit codes. In BASE they make
/// the comparison inconclusive.
void add_run_problems(const Report& report, bool is_base, std::vector<Finding>& findings) {
  const char* const side = is_base ? "BASE" : "NEW";
  const auto code = [&](ExitCode own) { return is_base ? ExitCode::inconclusive : own; };
  if (report.run.error) {
    findings.push_back({code(ExitCode::nothing_ran), "gpubench", side,
                        fmt::format("{} met an error: {}", side, *report.run.error)});
  }
  if (report.run.interrupted)
    findings.push_back(
        {ExitCode::inconclusive, "gpubench", side, fmt::format("{} was interrupted", side)});
  for (const DeviceRecord& device : report.devices) {
    if (!device.health || has_verdict(device, Health::Verdict::healthy)) {
      if (const auto text = throttling_in(report.results, device.index))
        findings.push_back({code(ExitCode::too_slow),
                            fmt::format("device {}: compare", device.index), side,
                            fmt::format("device {} of {} was {}", device.index, side, *text)});
      continue;
    }
    findings.push_back(
        {code(exit_code(device.health->verdict)), fmt::format("device {}: smoke", device.index),
         is_base ? "health of BASE" : "health",
         fmt::format("device {} of {} is {}: {}", device.index, side,
                     name_of(device.health->verdict), join(device.health->causes, "; "))});
  }
}

void add_unjudged_gpus(const Report& base, const Report& fresh, const std::vector<Line>& lines,
                       std::vector<Finding>& findings) {
  std::set<std::int64_t> judged;
  for (const Line& line : lines) {
    if (line.change < Change::unjudged) judged.insert(line.rows.device);
  }
  for (const DeviceRecord& device : fresh.devices) {
    if (judged.contains(device.index)) continue;
    const char* const cause = counterpart(base, device) == nullptr
                                  ? "BASE has no GPU of its index or name"
                                  : "the rows that it shares with BASE, if any, follow the host";
    findings.push_back({ExitCode::inconclusive, fmt::format("device {}: compare", device.index),
                        "judged",
                        fmt::format("device {} was not judged: {}", device.index, cause)});
  }
}

std::vector<std::string> hardware_notes(const Report& base, const Report& fresh) {
  constexpr std::array kKeys{"sms",   "clock_hz",   "memory_clock_hz",     "memory_bus_bits",
                             "ecc",   "pcie_lanes", "pcie_max_generation", "power_limit_watts",
                             "driver"};
  std::vector<std::string> notes;
  for (const DeviceRecord& device : fresh.devices) {
    const DeviceRecord* const other = counterpart(base, device);
    if (other == nullptr) continue;
    std::vector<std::string> differences;
    if (other->name != device.name)
      differences.push_back(fmt::format("{} to {}", other->name, device.name));
    for (const char* key : kKeys) {
      const Quantity quantity = property_quantity(key);
      const std::string before = show(other->properties[key], quantity);
      const std::string after = show(device.properties[key], quantity);
      if (before != after && other->properties.has(key) && device.properties.has(key))
        differences.push_back(fmt::format("{}: {} to {}", quantity.label, before, after));
    }
    if (!differences.empty())
      notes.push_back(fmt::format("device {} differs from the base: {}", device.index,
                                  join(differences, "; ")));
  }
  return notes;
}

/// Subtracts from 0 instead of negating, so that a zero loss does not print as -0.0%.
std::string format_gain(double lost) { return fmt::format("{:+.1f}%", 0 - 100 * lost); }

void add_table_row(const Line& line, Section& section) {
  const Quantity unit = unit_of(line.rows.either());
  Tone tone = exit_code(line.change) == ExitCode::ok ? Tone::good : Tone::bad;
  if (line.change >= Change::unjudged) tone = Tone::plain;
  section.add_row({{std::to_string(line.rows.device)},
                   {short_name(line.rows.either())},
                   {show(line.base_value, unit)},
                   {show(line.fresh_value, unit)},
                   {unit.label},
                   {line.loss ? format_gain(*line.loss) : "-"},
                   {line.allowed ? format_percent(-*line.allowed) : "-"},
                   {name_of(line.change), tone}});
}

/// Counts the rows by kind of change, as in "12 missing (cache, latency)".
std::string tally(const std::vector<Line>& lines) {
  std::vector<std::string> parts;
  for (const Change change : all_values<Change>()) {
    const auto count = std::ranges::count(lines, change, &Line::change);
    if (count == 0) continue;
    std::set<std::string> benchmarks;
    for (const Line& line : lines) {
      if (line.change == change && change >= Change::skipped)
        benchmarks.insert(line.rows.either().benchmark);
    }
    const std::string where =
        benchmarks.empty() ? "" : fmt::format(" ({})", fmt::join(benchmarks, ", "));
    parts.push_back(fmt::format("{} {}{}", count, name_of(change), where));
  }
  return "rows: " + join(parts);
}

Section table_of(const std::vector<Line>& lines, std::size_t fresh_rows, double threshold) {
  constexpr std::size_t kShownWhole = 24;
  constexpr std::size_t kShownDoubts = 5;
  Section section{
      .title = fmt::format("Compared at a threshold of {:.3g}%, plus each row's variability",
                           100 * threshold),
      .columns = {{"GPU", true},
                  {"row"},
                  {"base", true},
                  {"new", true},
                  {"unit"},
                  {"gain", true},
                  {"allowed", true},
                  {"change"}}};
  for (const Line& line : lines) {
    const bool stands_out = line.change == Change::unjudged
                                ? line.loss > kLargestPassingLoss
                                : line.change != Change::same && line.change < Change::missing;
    if (stands_out || (line.change >= Change::missing ? lines.size() : fresh_rows) <= kShownWhole)
      add_table_row(line, section);
    if (line.doubt && section.notes.size() < kShownDoubts)
      section.notes.push_back(fmt::format("{}: {}", short_name(line.rows.either()), *line.doubt));
  }
  section.notes.push_back(tally(lines));
  const auto excused = std::ranges::count_if(lines, [&](const Line& line) {
    return line.change == Change::same && line.loss > threshold;
  });
  if (excused > 0) {
    section.notes.push_back(fmt::format(
        "{} rows marked 'same' lost more than the threshold, within their variability", excused));
  }
  return section;
}

Fields record_of(const Line& line) {
  return {{"device", line.rows.device},     {"id", line.rows.either().id},
          {"change", name_of(line.change)}, {"base", line.base_value},
          {"new", line.fresh_value},        {"unit", line.rows.either().unit},
          {"loss", or_null(line.loss)},     {"allowed_loss", or_null(line.allowed)},
          {"doubt", or_null(line.doubt)}};
}

TestCase test_of(const Line& line) {
  TestCase test{fmt::format("device {}: {}", line.rows.device, line.rows.either().benchmark),
                line.rows.either().id, TestCase::Verdict::pass, name_of(line.change)};
  if (line.loss) test.message += ": " + format_gain(*line.loss);
  if (line.doubt) test.message += "; " + *line.doubt;
  if (line.change >= Change::unjudged) test.verdict = TestCase::Verdict::skipped;
  if (exit_code(line.change) != ExitCode::ok) test.verdict = TestCase::Verdict::failure;
  return test;
}

}  // namespace

Document compare(const Report& base, const Report& fresh, double threshold) {
  const std::vector<Line> lines = judge_rows(base, fresh, threshold);
  std::vector<Finding> findings;
  add_run_problems(fresh, false, findings);
  const auto overlaps = [](const Line& line) {
    return line.rows.base != nullptr && line.rows.base->value && line.rows.fresh != nullptr &&
           line.rows.fresh->status != Status::planned;
  };
  if (findings.empty() && std::ranges::none_of(lines, overlaps))
    throw InputError("BASE and NEW have no measured row in common");
  add_run_problems(base, true, findings);
  add_unjudged_gpus(base, fresh, lines, findings);

  Section section = table_of(lines, fresh.results.size(), threshold);
  std::vector<std::string> notes = hardware_notes(base, fresh);
  std::vector<Fields> rows;
  std::vector<TestCase> tests;
  ExitCode code = ExitCode::ok;
  for (const Finding& finding : findings) {
    code = more_severe(code, finding.code);
    notes.push_back(finding.text);
    tests.push_back({finding.suite, finding.name, TestCase::Verdict::failure, finding.text});
  }
  for (const Line& line : lines) {
    code = more_severe(code, exit_code(line.change));
    rows.push_back(record_of(line));
    tests.push_back(test_of(line));
  }
  section.notes.insert(section.notes.begin(), notes.begin(), notes.end());
  return findings_document(std::move(section), std::move(rows), std::move(tests), code);
}

}  // namespace gpubench
