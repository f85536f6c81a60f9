// What the columns of a list of shapes mean.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "benches/workloads/batched_gemm/shapes.hpp"
#include "benches/workloads/common/line_reader.hpp"

namespace gpubench {

/// The fields of a line, in lower case.
using Row = std::vector<std::string>;

std::optional<double> number_in(std::string_view field);

/// Reads rows by a header's names. Errors name the line that `lines` is at.
class ShapeColumns {
 public:
  /// Empty unless there are columns m, n and k, or one such as MxNxK.
  static std::optional<ShapeColumns> named(const Row& header, const LineReader& lines);

  [[nodiscard]] std::size_t width() const { return names_.size(); }

  /// These take a row of that width.
  [[nodiscard]] Shape shape(const Row& row) const;
  [[nodiscard]] int count(const Row& row) const;
  /// Adds the columns that are not used, and yet could be counts by what this row holds.
  void note_ignored_numbers(const Row& row, std::set<std::string>& names) const;

 private:
  ShapeColumns(Row names, const LineReader& lines) : names_(std::move(names)), lines_(&lines) {}

  bool find_sides();
  void find_counts();
  [[nodiscard]] int whole_number(std::string_view name, std::string_view text, int most) const;

  Row names_;
  const LineReader* lines_;
  std::optional<std::size_t> triple_;   ///< The column that holds all three sides.
  std::array<std::size_t, 3> sides_{};  ///< The columns of m, n and k, or their places in a triple.
  std::vector<std::size_t> counts_;
  std::vector<std::size_t> possible_counts_;
};

}  // namespace gpubench
