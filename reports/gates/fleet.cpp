#include "reports/gates/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "reports/gates/health.hpp"

namespace gpubench {
namespace {

/// GPUs are grouped by name, so one that has lost SMs is compared with intact ones. AMD partitions
/// are also grouped by CU count, because unlike MIG slices they keep their card's name.
std::string group_name(const DeviceRecord& device) {
  const bool is_amd_partition =
      device.arch.starts_with("gfx") && device.properties["partitioned"] == Value(true);
  return is_amd_partition ? fmt::format("{}, a partition of {} CUs", device.name,
                                        to_text(device.properties["sms"]))
                          : device.name;
}

/// Results are comparable only if the method (burst or sustained), link and power limit all match.
std::string series_name(const DeviceRecord& device, const Result& row) {
  std::string name = row.id + (is_only_a_burst(row) ? " in a burst" : "");
  if (row.limited_by >= LimitedBy::gpu_and_host && row.peak.value == row.peak.rated)
    name += " of " + to_text(or_null(row.peak.value));
  if (const PowerLimit power = power_limit_of(device); power.is_lowered() && is_power_capped(row))
    name += " at " + to_text(or_null(power.watts));
  return name;
}

}  // namespace

void Fleet::Member::take(const Comparison& comparison) {
  was_judged = was_judged || comparison.change != Change::unjudged;
  const auto says_the_same = [&](const Finding& other) { return other.text == comparison.text; };
  if (!comparison.text.empty() && std::ranges::none_of(findings, says_the_same))
    findings.push_back({exit_code(comparison.change), comparison.text});
}

void Fleet::add_unreadable(const std::string& file, const std::string& cause) {
  members_.push_back({.file = file, .host = file, .findings = {{ExitCode::bad_input, cause}}});
}

void Fleet::add(const std::string& file, const Report& report) {
  const Member whole{.file = file, .host = report.run.host.value_or(file)};
  const bool has_verdict = std::ranges::any_of(
      report.devices, [](const DeviceRecord& device) { return device.health.has_value(); });
  const bool has_run = has_verdict || std::ranges::any_of(report.results, [](const Result& row) {
                         return row.status != Status::planned;
                       });
  if (!has_run || report.run.error) {
    members_.emplace_back(whole).findings = {
        {ExitCode::nothing_ran, report.run.error.value_or("nothing was measured")}};
  }
  if (!has_run) return;

  hosts_.add(whole.host, file, report);
  std::map<std::int64_t, std::vector<Result>> rows_by_device;
  for (const Result& row : report.results) rows_by_device[row.device].push_back(row);
  for (const DeviceRecord& device : report.devices) {
    const std::vector<Result>& rows = rows_by_device[device.index];
    Member member = whole;
    if (device.health && device.health->verdict != Health::Verdict::healthy) {
      member.findings.push_back(
          {exit_code(device.health->verdict),
           name_of(device.health->verdict) + ": " + join(device.health->causes, "; ")});
    } else if (report.run.interrupted) {
      member.findings.push_back(
          {more_severe(exit_code(rows), ExitCode::inconclusive), "its run was interrupted"});
    } else if (const ExitCode code = exit_code(rows); code != ExitCode::ok) {
      const auto first = std::ranges::find_if(
          rows, [&](const Result& row) { return exit_code(std::span(&row, 1)) == code; });
      member.findings.push_back(
          {code, first == rows.end() ? "nothing was measured"
                                     : fmt::format("{} {}: {}", first->id, name_of(first->status),
                                                   first->reason.value_or(""))});
    }
    add_gpu(std::move(member), device, rows);
  }
}

void Fleet::add_gpu(Member member, const DeviceRecord& device, const std::vector<Result>& rows) {
  const std::size_t index = members_.size();
  member.gpu = device.index;
  member.kind = fmt::format("{} with {} {}s", device.name, to_text(device.properties["sms"]),
                            sm_name(device.arch));
  if (const auto text = throttling_in(rows, device.index); text && member.findings.empty())
    member.findings.push_back({ExitCode::too_slow, *text});
  member.is_well = member.findings.empty();

  Group& group = groups_[group_name(device)];
  ++group.size;
  group.has_recording = group.has_recording || known_.has_recording_of(device);
  group.lowered_limits += power_limit_of(device).is_lowered() ? 1 : 0;
  // A link that is narrow only because its slot is narrow is not a fault, so it is not compared.
  const auto lanes = as_number(device.properties["pcie_lanes"]);
  if (lanes && (lanes != as_number(device.properties["pcie_slot_lanes"]) ||
                lanes >= as_number(device.properties["pcie_max_lanes"])))
    group.by_lanes[*lanes].push_back(index);
  // `smoke` cannot tell what a GPU can do while another process is using it.
  const bool was_busy = device.health && device.health->verdict == Health::Verdict::inconclusive;
  for (const Result& row : rows) {
    if (row.status == Status::skipped) group.skipped_by[row.id].push_back(index);
    if (row.status != Status::passed || !(row.value > 0) || was_busy) continue;
    Series& series = group.by_row[series_name(device, row)];
    if (series.figures.empty()) series.row = row;
    series.has_recording = series.has_recording || known_.has_recording_of(device, row);
    series.members.push_back(index);
    series.figures.push_back(Figure::of(row));
    if (const auto comparison = known_.judge(device, row, options_.threshold))
      member.take(*comparison);
  }
  members_.push_back(std::move(member));
}

void Fleet::find_skipped_rows(const Group& group, std::vector<Member>& members) {
  for (const auto& [id, skippers] : group.skipped_by) {
    const auto has_it = [&wanted = id](const auto& entry) { return entry.second.row.id == wanted; };
    if (std::ranges::none_of(group.by_row, has_it)) continue;
    for (const std::size_t member : skippers)
      members[member].findings.push_back(
          {ExitCode::inconclusive, id + " was skipped, and its group ran it"});
  }
}

void Fleet::find_outliers(const Series& series, std::vector<Member>& members) const {
  if (series.figures.size() == 1) return;
  std::vector<Figure> trusted;
  for (std::size_t i = 0; i < series.figures.size(); ++i) {
    if (members[series.members[i]].is_well && !series.figures[i].is_unsteady())
      trusted.push_back(series.figures[i]);
  }
  const GroupBaseline healthy(series.row, trusted.empty() ? series.figures : trusted,
                              series.has_recording);
  for (std::size_t i = 0; i < series.figures.size(); ++i)
    members[series.members[i]].take(healthy.judge(series.figures[i], options_.threshold));
}

void Fleet::find_narrow_links(const Group& group, std::vector<Member>& members) {
  const auto usual = std::ranges::max_element(
      group.by_lanes, {}, [](const auto& entry) { return entry.second.size(); });
  for (auto narrower = group.by_lanes.begin(); narrower != usual; ++narrower) {
    for (const std::size_t member : narrower->second) {
      members[member].findings.push_back(
          {ExitCode::too_slow, fmt::format("its link has {} lanes, and most of its group have {}",
                                           narrower->first, usual->first)});
    }
  }
}

Document Fleet::judge() const {
  std::vector<Member> members = members_;
  std::vector<std::string> notes;
  for (const auto& [name, group] : groups_) {
    find_narrow_links(group, members);
    find_skipped_rows(group, members);
    for (const auto& [id, series] : group.by_row) find_outliers(series, members);
    notes.push_back(fmt::format(
        "{} x {}, judged by {}{}", group.size, name, group.size > 1 ? "each other and by " : "",
        group.has_recording ? "the recorded run" : "floors that catch only a large loss"));
    if (group.lowered_limits > 0)
      notes.back() += fmt::format("; {} with a lowered power limit", group.lowered_limits);
  }
  for (Member& member : members) {
    if (member.findings.empty() && !member.was_judged) {
      member.findings.push_back(
          {ExitCode::inconclusive, "not judged: no other GPU or recorded run has comparable rows"});
    }
  }
  if (!options_.hosts_differ) {
    for (const auto& [host, file, text] : hosts_.miscounts(options_.gpus_per_host))
      members.push_back({.file = file, .host = host, .findings = {{ExitCode::too_slow, text}}});
  }
  return describe(members, std::move(notes));
}

Document Fleet::describe(const std::vector<Member>& members, std::vector<std::string> notes) {
  constexpr std::size_t kShownEach = 3;
  std::vector<Fields> rows;
  std::vector<TestCase> tests;
  ExitCode code = ExitCode::ok;
  std::size_t well = 0;
  for (const Member& member : members) {
    const std::string who = member.gpu == Value()
                                ? member.host
                                : fmt::format("{} GPU {}", member.host, to_text(member.gpu));
    std::vector<std::string> texts;
    for (const Finding& finding : member.findings) {
      code = more_severe(code, finding.code);
      if (texts.size() < kShownEach)
        notes.push_back(finding.code == ExitCode::bad_input ? finding.text
                                                            : who + ": " + finding.text);
      texts.push_back(finding.text);
    }
    if (texts.size() > kShownEach)
      notes.push_back(fmt::format("{}: and {} more", who, texts.size() - kShownEach));
    well += texts.empty() ? 1 : 0;
    rows.push_back({{"host", member.host},
                    {"gpu", member.gpu},
                    {"file", member.file},
                    {"group", member.kind},
                    {"ok", texts.empty()},
                    {"findings", join(texts, "; ")}});
    tests.push_back({member.kind.empty() ? "files" : member.kind, who,
                     texts.empty() ? TestCase::Verdict::pass : TestCase::Verdict::failure,
                     join(texts, "; ")});
  }
  Section section{
      .title = fmt::format("Fleet: {} in order, {} to look at", well, members.size() - well),
      .notes = std::move(notes)};
  return findings_document(std::move(section), std::move(rows), std::move(tests), code);
}

}  // namespace gpubench
