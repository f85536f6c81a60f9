#include "reports/pages/detail_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/base/text.hpp"
#include "common/measure/sampling/statistics.hpp"
#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

/// One line of the bank diagram: three characters for each of `banks` banks, starting at `first`.
template <class CellOf>
std::string bank_line(std::string_view label, std::int64_t first, std::int64_t banks,
                      CellOf cell_of) {
  std::string line = fmt::format("{:4}", label);
  for (std::int64_t bank = first; bank < first + banks; ++bank)
    line += fmt::format("{:>3}", cell_of(bank));
  return line;
}

/// Drops a C++ name's return type and namespaces, so that what tells kernels apart comes early.
std::string short_kernel_name(std::string_view name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)";
  if (name.starts_with("void ")) name.remove_prefix(5);
  std::string text;
  for (std::size_t end = name.find("::"); end != std::string_view::npos; end = name.find("::")) {
    const std::string_view part = name.substr(0, end);
    text += part.substr(0, part.ends_with(kAnonymous) ? part.size() - kAnonymous.size()
                                                      : part.find_last_of(" <>(),*&}") + 1);
    name.remove_prefix(end + 2);
  }
  return text += name;
}

}  // namespace

std::optional<Section> counter_section(std::span<const Result> rows) {
  Section section{.title = "counters, for one repeat", .columns = {{"row"}, {"counter"}}};
  for (const Quantity& quantity : counter_quantities())
    section.columns.push_back({quantity.label, true});
  for (const Result& row : rows) {
    const std::string reason = to_text(row.metrics["counters_reason"]);
    if (!reason.empty() && std::ranges::count(section.notes, reason) == 0)
      section.notes.push_back(reason);
    if (!as_number(row.metrics["dram_bytes"]) && !as_number(row.metrics["counted"])) continue;
    std::vector<Cell> cells{{distinct_name(row, rows)}, {show(row.metrics["counted_as"])}};
    for (const Quantity& quantity : counter_quantities())
      cells.push_back({show(row.metrics[quantity.name], quantity)});
    section.add_row(cells);
  }
  if (section.rows() > 0) return section;
  if (section.notes.empty()) return std::nullopt;
  return Section{.notes = {"no counters: " + join(section.notes, "; ")}};
}

std::optional<Section> per_sm_section(const Result& row) {
  constexpr std::size_t kPerLine = 12;
  const Reals ids = as_reals(row.metrics["sm_ids"]);
  const Reals figures = as_reals(row.metrics["per_sm"]);
  if (ids.empty() || ids.size() != figures.size()) return std::nullopt;
  const Quantity unit = unit_of(row);
  const Summary summary = summarize(figures);
  const double slowest = is_time(row.unit) ? summary.max : summary.min;
  Section section{.title = fmt::format("{}: {} of each SM", short_name(row), unit.label),
                  .notes = {fmt::format(
                      "from {} to {}, with a median of {}; the slowest is SM {}",
                      show(summary.min, unit), show(summary.max, unit), show(summary.median, unit),
                      ids[std::ranges::find(figures, slowest) - figures.begin()])}};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (i % kPerLine == 0) section.drawing.push_back(fmt::format("SM {:<5}", ids[i]));
    section.drawing.back() += fmt::format(" {:>6}", show(figures[i], unit));
  }
  return section;
}

std::optional<Section> kernel_section(const Result& row) {
  constexpr std::size_t kMostShown = 12;
  if (!row.kernels || row.kernels->size() < 2) return std::nullopt;
  Section section{.title = short_name(row) + ": the kernels of a call",
                  .columns = {{"kernel"}, {"launches", true}, {"us", true}, {"share", true}}};
  const std::size_t shown = std::min(row.kernels->size(), kMostShown);
  for (const KernelTime& kernel : std::span(*row.kernels).first(shown)) {
    section.add_row({{short_kernel_name(kernel.name)},
                     {std::to_string(kernel.launches)},
                     {show(kernel.seconds, {.notation = Notation::micro})},
                     {.text = format_percent(kernel.share), .bar = kernel.share}});
  }
  if (const std::size_t others = row.kernels->size() - shown; others > 0)
    section.notes.push_back(fmt::format("and {} shorter ones", others));
  return section;
}

std::optional<Section> bank_section(const Result& row) {
  constexpr std::int64_t kBanksPerLine = 32;
  constexpr std::size_t kMostPasses = 8;
  const Reals lanes = as_reals(row.metrics["group_lanes"]);
  const Reals banks = as_reals(row.metrics["lane_banks"]);
  const Reals passes = as_reals(row.metrics["lane_passes"]);
  if (lanes.empty() || lanes.size() != banks.size() || lanes.size() != passes.size())
    return std::nullopt;
  const auto count = [&](const char* name) {
    return static_cast<std::int64_t>(
        std::clamp(as_number(row.metrics[name]).value_or(1), 1.0, 256.0));
  };

  std::map<double, std::map<double, std::string>> cells;  // By pass and bank.
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    for (int next = 0; next < count("banks_per_lane"); ++next)
      cells[passes[i]].try_emplace(banks[i] + next, next == 0 ? to_text(lanes[i]) : "-");
  }
  Section section{
      .title = fmt::format(
          "{}: lanes {} are served together, {}", join(notes_for(row, Note::Kind::bank_map)),
          show(row.metrics["group_lanes"]),
          cells.size() == 1 ? "in one pass" : fmt::format("in {} passes", cells.size()))};
  for (std::int64_t first = 0; first < count("banks"); first += kBanksPerLine) {
    const std::int64_t shown = std::min(kBanksPerLine, count("banks"));
    section.drawing.push_back(
        bank_line("bank", first, shown, [](std::int64_t bank) { return bank % 100; }));
    std::size_t drawn = 0;
    for (const auto& [pass, lane_by_bank] : cells) {
      ++drawn;
      const bool is_left_out =
          drawn > kMostPasses / 2 && cells.size() > kMostPasses && drawn < cells.size();
      if (is_left_out && drawn > kMostPasses / 2 + 1) continue;
      section.drawing.push_back(
          bank_line(drawn == 1 ? "lane" : "", first, shown,
                    [&, &lane_at = lane_by_bank](std::int64_t bank) -> std::string {
                      const auto lane = lane_at.find(static_cast<double>(bank));
                      if (lane == lane_at.end()) return ".";
                      return is_left_out ? ":" : lane->second;
                    }));
    }
  }
  return section;
}

}  // namespace gpubench
