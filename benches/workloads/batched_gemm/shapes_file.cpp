// Reads a file of shapes, and classifies each line as a header, a title, a row or a total.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "benches/workloads/batched_gemm/shape_columns.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

/// ' ' stands for any run of spaces and tabs.
constexpr std::string_view kSeparators = ",;\t| ";
constexpr std::string_view kExpected =
    "expected three numbers, or a header with the columns m, n and k";

/// Splits a line into lower-case fields. Drops quotes, outer space and trailing empty fields.
Row fields_of(std::string_view line, char separator) {
  Row fields(1);
  bool is_quoted = false;
  for (char c : separator == ' ' ? trim(line) : line) {
    if (c == '\t' && separator == ' ') c = ' ';
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (c != separator || is_quoted) {
      fields.back() += c;
    } else if (separator != ' ' || !fields.back().empty()) {
      fields.emplace_back();
    }
  }
  for (std::string& field : fields) field = lowercase(trim(field));
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

bool starts_with_digit(std::string_view field) {
  return !field.empty() && std::isdigit(static_cast<unsigned char>(field.front())) != 0;
}

bool is_number(std::string_view field) { return number_in(field).has_value(); }

/// Matches a shape such as 96x40x32.
bool is_triple(std::string_view field) {
  const auto parts = split(field, 'x');
  return parts.size() == 3 && std::ranges::all_of(parts, is_number, trim);
}

/// Whether the line may be a row of data, even a malformed one, and so must not be skipped.
bool holds_numbers(std::string line, char separator) {
  // Ignore quotes, since one may have been opened on the previous line.
  std::erase(line, '"');
  const Row fields = fields_of(line, separator);
  if (fields.size() <= 3 && std::ranges::any_of(fields, is_triple)) return true;
  const auto numbers = std::ranges::count_if(fields, is_number);
  if (separator == ' ' && 2 * numbers < std::ssize(fields)) return false;  // A sentence.
  return numbers >= 2 || std::ranges::count_if(fields, starts_with_digit) >= 3;
}

bool is_labelled_as_total(const Row& row) {
  const auto says_total = [](std::string_view field) {
    const std::string_view word = field.substr(0, field.find_first_of(" :"));
    return word == "total" || word == "totals" || word == "subtotal" || field.ends_with(" total");
  };
  return std::ranges::any_of(row, says_total) || row.front() == "sum" || row.front() == "mean" ||
         row.front() == "average";
}

/// Detects a row of totals by its numbers, whatever its label.
class ColumnSums {
 public:
  /// Returns whether m, n and k each equal the sum of the rows above. A sweep with fixed
  /// proportions, such as 128, 256 and 384, is not a total unless its count is the sum too.
  bool add(Shape shape, int count) {
    if (sums_[0] == 0) first_ = shape;
    const std::array<std::int64_t, 3> sides{shape.m, shape.n, shape.k};
    const bool keeps_form =
        sides[0] * first_.n == sides[1] * first_.m && sides[0] * first_.k == sides[2] * first_.m;
    const bool is_total = sides == sums_ && (!keeps_form || (rows_ > 1 && count == counts_));
    ++rows_;
    counts_ += count;
    std::ranges::transform(sums_, sides, sums_.begin(), std::plus());
    return is_total;
  }

 private:
  Shape first_{};
  std::array<std::int64_t, 3> sums_{};
  std::int64_t counts_ = 0;
  std::int64_t rows_ = 0;
};

class ShapeReader {
 public:
  explicit ShapeReader(const std::string& path) : lines_(path) {}

  ShapeList read() {
    while (const auto line = lines_.next()) {
      const bool is_empty_or_rule = line->find_first_not_of(",;\t| \"-=:+") == std::string::npos;
      if (is_empty_or_rule || take_separator(*line) || take_header(*line) || is_comment(*line))
        continue;
      if (is_title(*line)) {
        title_ = *line;
        continue;
      }
      if (!columns_) take_bare_layout(*line);
      take_row(*line);
    }
    if (!columns_) lines_.fail(fmt::format("the file has no shapes: {}", kExpected));
    if (list_.shapes.empty()) lines_.fail("the file has no shapes");
    return std::move(list_);
  }

 private:
  /// A comment needs a space after #, so that a label or a spreadsheet's #REF! cannot hide a row.
  static bool is_comment(std::string_view line) {
    return trim(line) == "#" || trim(line).starts_with("# ");
  }

  /// Handles Excel's "sep=;" line.
  bool take_separator(std::string_view line) {
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.size() < 5 || lowercase(line.substr(0, 4)) != "sep=") return false;
    separators_.insert(0, 1, line[4]);
    return true;
  }

  /// The first header may be written as a comment. A later one starts a new table.
  bool take_header(std::string_view line) {
    if (line.find_first_of("kK") == std::string_view::npos || (columns_ && is_comment(line)))
      return false;
    if (line.starts_with('#')) line.remove_prefix(1);
    for (const char separator : separators_) {
      const Row names = fields_of(line, separator);
      // A data row can contain m, n and k too, as the layouts of its operands.
      if (columns_ && std::ranges::any_of(names, is_number)) return false;
      if (const auto columns = ShapeColumns::named(names, lines_)) {
        start_table(*columns, separator);
        return true;
      }
    }
    return false;
  }

  void start_table(const ShapeColumns& columns, char separator) {
    columns_ = columns;
    separator_ = separator;
    sums_ = {};
    next_number_.reset();
  }

  /// Any text above the first table is a title. Later, only text that is too short for a row is.
  [[nodiscard]] bool is_title(std::string_view line) const {
    if (columns_) {
      const Row fields = fields_of(line, separator_);
      if (std::ssize(fields) - std::ranges::count(fields, "") >= 3 ||
          std::ranges::any_of(fields, starts_with_digit))
        return false;
    }
    return std::ranges::none_of(
        separators_, [&](char separator) { return holds_numbers(std::string(line), separator); });
  }

  /// Infers the columns when there is no header: three numbers, or MxNxK after an optional index.
  void take_bare_layout(std::string_view line) {
    for (const char separator : separators_) {
      const Row fields = fields_of(line, separator);
      const bool is_numbered = fields.size() == 2 && is_number(fields[0]) && is_triple(fields[1]);
      Row names;
      if (fields.size() == 3 && is_number(fields[0]) && starts_with_digit(fields[1]))
        names = {"m", "n", "k"};
      if (fields.size() == 1 && is_triple(fields[0])) names = {"mxnxk"};
      if (is_numbered) names = {"index", "mxnxk"};
      if (names.empty()) continue;
      if (names.size() == 3 && fields_of(title_, separator).size() == 3) {
        lines_.fail(fmt::format(
            "{} above may be a header: name the columns m, n and k, or start that line with '# '",
            quoted(title_)));
      }
      // Rows may mix tabs and spaces.
      start_table(ShapeColumns::named(names, lines_).value(), separator == '\t' ? ' ' : separator);
      if (is_numbered) next_number_ = 0;
      return;
    }
    lines_.fail(fmt::format("{}, and found {}", kExpected, quoted(line)));
  }

  void take_row(std::string_view line) {
    Row row = fields_of(line, separator_);
    if (row.size() < columns_->width() && std::ranges::count(line, '"') % 2 != 0)
      lines_.fail("a quote is left open: keep each row on one line");
    if (row.size() > columns_->width())
      lines_.fail(fmt::format("there are {} fields, and the table has {} columns", row.size(),
                              columns_->width()));
    row.resize(columns_->width());
    if (is_labelled_as_total(row))
      lines_.fail(
          "this row looks like a total: start it with '# ', or relabel it if it is a shape");
    if (next_number_) check_number(row.front());
    const Shape shape = columns_->shape(row);
    const int count = columns_->count(row);
    columns_->note_ignored_numbers(row, list_.ignored_columns);
    if (sums_.add(shape, count)) {
      lines_.fail(
          "this row is the sum of those above: start it with '# ' if it is a total, or else move "
          "it to the top");
    }
    if (std::ssize(list_.shapes) + count > kMostProducts)
      lines_.fail(fmt::format("the limit is {} products", kMostProducts));
    list_.shapes.insert(list_.shapes.end(), count, shape);
  }

  /// A leading number could be a count, so it is accepted only as an index that goes up from 0.
  void check_number(const std::string& field) {
    if (number_in(field) == 0) next_number_ = 0;
    if (number_in(field) == (*next_number_)++) return;
    lines_.fail(fmt::format(
        "{} may be a count or the row's number: add the header 'count MxNxK' or 'index MxNxK'",
        quoted(field)));
  }

  LineReader lines_;
  std::string separators_{kSeparators};
  std::string title_;  ///< The most recent title line.
  ShapeList list_;

  // The state of the table that is being read.
  std::optional<ShapeColumns> columns_;
  char separator_ = ' ';
  ColumnSums sums_;
  std::optional<int> next_number_;
};

}  // namespace

ShapeList read_shapes(const std::string& path) { return ShapeReader(path).read(); }

}  // namespace gpubench
