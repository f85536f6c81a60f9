// What a benchmark tells the reports about its rows. It is saved with them, so the tables, the
// plots and the gates work on any benchmark's results without knowing the benchmark.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/base/fields.hpp"

namespace gpubench {

/// How a number is written for people.
enum class Notation : std::uint8_t {
  plain,
  count,  ///< 1024, and 16,384.
  bytes,  ///< 32 KiB.
  path,   ///< A file path. A row's id holds it without its folder.
  three_digits,
  pico,  ///< Three digits, in units of 1e-12. The next five work the same way.
  nano,
  micro,
  milli,
  giga,
  tera,
  prefixed,  ///< 1.234 G.
  scientific,
  one_decimal,
  two_decimals,
  three_decimals,
  percent,
  small_percent,  ///< Two digits, as in 0.013%.
  ratio,          ///< 1.25x.
  megahertz,
  megatransfers,
  watts,
  bits,
};
constexpr auto names_of(Notation /*tag*/) {
  return std::array{"plain",          "count",    "bytes",         "path",        "three-digits",
                    "pico",           "nano",     "micro",         "milli",       "giga",
                    "tera",           "prefixed", "scientific",    "one-decimal", "two-decimals",
                    "three-decimals", "percent",  "small-percent", "ratio",       "megahertz",
                    "megatransfers",  "watts",    "bits"};
}

/// A metric, a parameter or a unit, as it is shown: `{"batch_seconds", "ms", Notation::milli}`.
struct Quantity {
  std::string name;
  std::string label;  ///< A metric without one gets no column.
  Notation notation = Notation::plain;
  bool bar = false;  ///< The value is a fraction, and is also drawn as a bar.
};

/// Text printed with a table. `{name}` is replaced by a row's metric or parameter, and the note is
/// shown for each row that has all the values that it names.
struct Note {
  enum class Kind : std::uint8_t {
    line,
    code,
    bank_map,  ///< The title of the diagram of which lanes access each bank.
  };

  std::string text;
  Kind kind = Kind::line;
  std::string unless;  ///< Rows with this parameter do not get the note.
};
constexpr auto names_of(Note::Kind /*tag*/) { return std::array{"line", "code", "bank-map"}; }

/// A line in the summary of a GPU. It shows the matching row with the best value, or the one
/// nearest to its `plateau_value` metric.
struct Headline {
  std::string label;
  std::string rows;  ///< A prefix of the row ids, after the benchmark's name: "mode=read/".
  Fields metrics;    ///< Metric values that a matching row must have.
  bool only_plotted = false;  ///< Left out of the terminal, where the summary must fit a screen.
};

/// A row that `gpubench smoke` runs.
struct SmokeRow {
  /// The part of the GPU that the row tests, which decides its floors.
  enum class Part : std::uint8_t { shared, dram, link, arithmetic, tensor };

  std::string row;  ///< Its id, without the benchmark's name: "mode=load/width=128".
  Part part = Part::shared;
};
constexpr auto names_of(SmokeRow::Part /*tag*/) {
  return std::array{"shared", "dram", "link", "arithmetic", "tensor"};
}

/// The benchmark's figure in `gpubench-plot`. Without an `x`, it shows the value against the last
/// numeric axis, with a curve for each setting of the others.
struct Plot {
  enum class Scale : std::uint8_t { linear, log, categories };
  /// What is drawn behind the points.
  enum class Guide : std::uint8_t {
    none,
    peak,
    roofline,
    levels,  ///< A horizontal line for each row that has no `x`.
  };

  std::string title;
  /// The x axis: a parameter or a metric, or several parameters for categories.
  std::vector<std::string> x;
  std::string x_label;
  Scale x_scale = Scale::log;
  std::string y;  ///< A metric to plot instead of the row's value.
  Scale y_scale = Scale::linear;
  std::vector<std::string> panels;  ///< Each combination of these parameters gets a panel.
  std::vector<std::string> curves;  ///< Each combination of these gets a curve in its panel.
  Guide guide = Guide::none;
  std::string model;        ///< A metric that predicts `y`, drawn as steps.
  std::string point_label;  ///< A parameter that is written beside each point.
};
constexpr auto names_of(Plot::Scale /*tag*/) { return std::array{"linear", "log", "categories"}; }
constexpr auto names_of(Plot::Guide /*tag*/) {
  return std::array{"none", "peak", "roofline", "levels"};
}

struct Description {
  std::vector<Quantity> metrics;  ///< In the order of their columns.
  std::vector<Quantity> units;    ///< Needed only where `usual_unit` does not suit.
  std::vector<Note> notes;
  std::vector<Headline> headlines;
  std::vector<SmokeRow> smoke;
  std::optional<Plot> plot = Plot{.guide = Plot::Guide::peak};

  // Planning fills these in from the benchmark's name and axes.
  std::string name;
  std::vector<Quantity> params;
};

/// "B/s" is shown in GB/s, "FLOP/s" in TFLOP/s, and "s" in ns.
Quantity usual_unit(const std::string& unit);

/// Adds the usual form of `unit`, unless the description has one.
void add_unit(Description& description, const std::string& unit);

}  // namespace gpubench
