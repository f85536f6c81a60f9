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

/// Interprets rows by the header's column names. Errors name the current line of `lines`.
class ShapeColumns {
 public:
  /// Returns nothing unless the header has columns m, n and k, or one column such as MxNxK.
  static std::optional<ShapeColumns> named(const Row& header, const LineReader& lines);

  [[nodiscard]] std::size_t width() const { return names_.size(); }

  /// For these functions, `row` must have `width()` fields.
  [[nodiscard]] Shape shape(const Row& row) const;
  [[nodiscard]] int count(const Row& row) const;
  /// Adds to `names` each unused column whose value in this row could be a repeat count.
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
