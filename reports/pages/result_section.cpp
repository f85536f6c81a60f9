#include "reports/pages/result_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "common/base/text.hpp"
#include "reports/pages/labels.hpp"

namespace gpubench {
namespace {

Tone tone_of(Status status) {
  switch (status) {
    case Status::passed: return Tone::good;
    case Status::unchecked:
    case Status::suspect: return Tone::doubtful;
    case Status::failed:
    case Status::error: return Tone::bad;
    default: return Tone::plain;
  }
}

bool is_inferred(const Result& row) { return row.peak.standing == Standing::inferred; }

bool ran_off_rated_clock(const Result& row) {
  return row.peak.value && row.peak.rated && std::abs(*row.peak.value / *row.peak.rated - 1) > 0.01;
}

class SectionBuilder {
 public:
  explicit SectionBuilder(std::span<const Result> rows)
      : rows_(rows), unit_(unit_of(rows.front())) {}

  Section build() {
    const bool measured = !any([](const Result& row) { return row.status == Status::planned; });
    section_.title =
        rows_.front().benchmark + add_params() + (measured ? "" : ": peaks, not measurements");
    for (const Quantity& quantity : metric_columns(rows_.front()))
      add_field(quantity, &Result::metrics);
    if (measured) {
      add_measured_columns();
    } else {
      add_planned_columns();
    }
    add_described_notes();
    if (any(is_inferred)) {
      section_.notes.emplace_back("~ inferred: no source states a value that this peak rests on");
    }
    section_.notes.insert(section_.notes.end(), numbered_notes_.begin(), numbered_notes_.end());
    return section_;
  }

 private:
  template <class Predicate>
  [[nodiscard]] bool any(Predicate holds) const {
    return std::ranges::any_of(rows_, holds);
  }

  template <class CellOf>
  void add_column(std::string_view heading, bool numeric, CellOf cell_of) {
    Column column{std::string(heading), numeric};
    for (const Result& row : rows_) column.cells.push_back(cell_of(row));
    section_.columns.push_back(std::move(column));
  }

  void add_field(const Quantity& quantity, Fields Result::* fields) {
    const auto value = [&](const Result& row) { return (row.*fields)[quantity.name]; };
    if (!any([&](const Result& row) { return value(row) != Value(); })) return;
    const bool numeric = any([&](const Result& row) { return as_number(value(row)).has_value(); });
    add_column(quantity.label, numeric, [&](const Result& row) {
      return Cell{.text = show(value(row), quantity),
                  .bar = quantity.bar ? as_number(value(row)) : std::nullopt};
    });
    has_bar_ = has_bar_ || quantity.bar;
  }

  /// Adds the parameter columns. If there are many, those with one value in all rows get no column,
  /// and are returned as text for the title.
  std::string add_params() {
    constexpr int kMany = 5;
    const Fields& params = rows_.front().params;
    std::vector<std::string> common;
    for (const auto& param : params) {
      const Quantity quantity = param_quantity(rows_.front(), param.first);
      if (std::distance(params.begin(), params.end()) >= kMany && is_common_to(rows_, param)) {
        common.push_back(fmt::format("{} {}", quantity.label, show(param.second, quantity)));
      } else {
        add_field(quantity, &Result::params);
      }
    }
    return common.empty() ? "" : " (" + join(common) + ")";
  }

  [[nodiscard]] std::string peak_heading() const {
    return any([](const Result& row) { return row.peak.basis == Basis::model; }) ? "model" : "peak";
  }

  void add_peak(std::string_view heading) {
    add_column(heading, true, [&](const Result& row) { return Cell{show_peak(row)}; });
  }

  /// Formulas get a column, unless a metric's bar needs the width. Then they go in the notes.
  void add_planned_columns() {
    add_peak(fmt::format("{} {}", peak_heading(), unit_.label));
    if (has_bar_) explain_peaks();
    add_column(has_bar_ ? "" : "formula", false, [&](const Result& row) {
      std::string text = has_bar_ ? "" : row.peak.formula.value_or("none");
      if (row.status == Status::skipped) text = "skipped";
      return Cell{std::string(trim(text + note_marks(row)))};
    });
  }

  [[nodiscard]] std::string show_value(const Result& row) const {
    if (row.metrics.has("estimate")) return "(" + show(row.metrics["estimate"], unit_) + ")";
    return show(or_null(row.value), unit_);
  }

  void add_extreme(std::string_view heading, double Stats::* extreme) {
    add_column(heading, true, [&](const Result& row) {
      return Cell{show(row.stats ? Value(*row.stats.*extreme) : Value(), unit_)};
    });
  }

  void add_measured_columns() {
    explain_peaks();
    add_column(unit_.label, true, [&](const Result& row) { return Cell{show_value(row)}; });
    if (any([](const Result& row) { return row.metrics.has("min_bytes_per_second"); })) {
      add_extreme("min", &Stats::min);
      add_extreme("max", &Stats::max);
    }
    if (has_peaks_) {
      add_peak(peak_heading());
      add_column("share", true, [&](const Result& row) {
        return Cell{.text = row.fraction_of_peak ? format_percent(*row.fraction_of_peak) : "-",
                    .bar = has_bar_ ? std::nullopt : row.fraction_of_peak};
      });
    }
    if (any(ran_off_rated_clock)) {
      add_column("MHz", true, [](const Result& row) {
        return Cell{row.clock_hz ? fmt::format("{:.0f}", *row.clock_hz / 1e6) : "-"};
      });
      add_column("rated", true,
                 [&](const Result& row) { return Cell{show(or_null(row.peak.rated), unit_)}; });
    }
    add_column("check", false, [&](const Result& row) {
      return Cell{name_of(row.status) + note_marks(row), tone_of(row.status)};
    });
  }

  void add_note(const std::string& note) {
    if (plain_notes_.insert(note).second) section_.notes.push_back(note);
  }

  void add_described_notes() {
    for (const Result& row : rows_) {
      for (const std::string& note : notes_for(row, Note::Kind::line)) add_note(note);
      for (const std::string& code : notes_for(row, Note::Kind::code)) {
        if (!plain_notes_.insert(code).second) continue;
        for (const std::string_view line : split(code, '\n')) section_.drawing.emplace_back(line);
      }
      const Fields& metrics = row.metrics;
      if (metrics.has("estimate")) add_note("(in brackets): estimated, and not measured");
      if (const auto idle = as_number(metrics["idle_watts"]))
        add_note(fmt::format("idle power: {:.0f} W", *idle));
    }
  }

  void explain_peaks() {
    constexpr std::size_t kMostFormulas = 3;
    std::vector<std::string> lines;
    std::set<std::string> seen;
    for (const Result& row : rows_) {
      if (!row.peak.formula || !seen.insert(*row.peak.formula).second) continue;
      lines.push_back(fmt::format("{} peak: {}", name_of(row.peak.basis), *row.peak.formula));
    }
    if (lines.size() > kMostFormulas) lines = {lines.front() + " for the first row, and so on"};
    section_.notes = lines;
  }

  /// Returns a row's footnote marks, such as " [1,2]". Rows with the same remark share a footnote.
  std::string note_marks(const Result& row) {
    std::vector<std::string> remarks = row.warnings;
    if (row.reason) remarks.insert(remarks.begin(), *row.reason);
    if (const auto* why = std::get_if<std::string>(&row.metrics["energy_reason"]))
      remarks.push_back(*why);
    if (row.peak.reason && row.status != Status::skipped) {
      // Where no row has a peak, saying so once is enough.
      const std::string remark = "no peak: " + *row.peak.reason;
      if (has_peaks_ || row.status == Status::planned) {
        remarks.push_back(remark);
      } else {
        add_note(remark);
      }
    }
    std::vector<std::string> marks;
    for (const std::string& remark : remarks) {
      const auto [entry, is_new] = note_numbers_.try_emplace(remark, note_numbers_.size() + 1);
      if (is_new) numbered_notes_.push_back(fmt::format("[{}] {}", entry->second, remark));
      marks.push_back(std::to_string(entry->second));
    }
    return marks.empty() ? "" : " [" + join(marks, ",") + "]";
  }

  std::span<const Result> rows_;
  Quantity unit_;
  Section section_;
  bool has_peaks_ = any([](const Result& row) { return row.peak.value.has_value(); });
  bool has_bar_ = false;
  std::set<std::string> plain_notes_;
  std::map<std::string, std::size_t> note_numbers_;
  std::vector<std::string> numbered_notes_;
};

}  // namespace

Section result_section(std::span<const Result> rows) { return SectionBuilder(rows).build(); }

}  // namespace gpubench
