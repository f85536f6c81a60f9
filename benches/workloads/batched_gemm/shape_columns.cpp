#include "benches/workloads/batched_gemm/shape_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

constexpr std::array<std::string_view, 3> kSides{"m", "n", "k"};

/// "Batch_Size", "**M**" and "k (inner)" become "batchsize", "m" and "k".
std::string plain_name(std::string name) {
  if (name.ends_with(')')) name = name.substr(0, name.find(" ("));
  std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '*'; });
  return name;
}

/// Whether `matches` holds for one of the words in `list`.
template <class Matches>
bool any_word(std::string_view list, Matches matches) {
  return std::ranges::any_of(split(list, ' '), matches);
}

bool names_a_count(const std::string& name) {
  return any_word(
      "b batch batchcount batches batchsize bs callcount calls cnt count counts ncalls numbatches "
      "numcalls occurrences quantity repeat repeats",
      [&](std::string_view word) { return name == word; });
}

/// Whether the name is ambiguous: a repeat count in some files, and a mere description in others.
bool may_name_a_count(const std::string& name) {
  const auto is = [&](std::string_view word) { return name == word; };
  const auto starts_with = [&](std::string_view word) { return name.starts_with(word); };
  const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
  if (any_word("block core cu iter sample sm stage thread warp wave", starts_with) ||
      any_word("batchid counter groupsize idx index stride", has))
    return false;
  return any_word("amount b bsz e freq frequency g group l num number qty reps times total weight",
                  is) ||
         any_word(
             "batch calls cnt copies count experts groups heads instances invocations layers "
             "multipli occur repeat repetition",
             has);
}

/// Matches a data type such as bf16, or CUTLASS's f16:column.
bool is_a_type(std::string_view field) {
  return field.find_first_of(":0123456789") != std::string_view::npos &&
         std::isalpha(static_cast<unsigned char>(field.front())) != 0;
}

bool could_repeat(std::string_view field) {
  const double value = number_in(field).value_or(0);
  return value > 1 && value == std::floor(value);
}

}  // namespace

std::optional<double> number_in(std::string_view field) {
  double value = 0;
  const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
  if (error != std::errc() || end != field.end()) return std::nullopt;
  return value;
}

std::optional<ShapeColumns> ShapeColumns::named(const Row& header, const LineReader& lines) {
  ShapeColumns columns(header, lines);
  if (!columns.find_sides()) return std::nullopt;
  columns.find_counts();
  return columns;
}

bool ShapeColumns::find_sides() {
  Row plain(width());
  std::ranges::transform(names_, plain.begin(), plain_name);
  const auto find_among = [&](const auto& names) {
    for (std::size_t side = 0; side < kSides.size(); ++side)
      sides_.at(side) = std::ranges::find(names, kSides.at(side)) - names.begin();
    return std::ranges::max(sides_) < names.size();
  };
  if (find_among(plain)) {
    for (const std::string_view side : kSides) {
      if (std::ranges::count(plain, side) > 1)
        lines_->fail(fmt::format("two columns are named {}", side));
    }
    return true;
  }
  for (std::size_t column = 0; column < width() && !triple_; ++column) {
    const auto parts = split(plain[column], 'x');
    if (parts.size() == kSides.size() && find_among(parts)) triple_ = column;
  }
  return triple_.has_value();
}

void ShapeColumns::find_counts() {
  // If there is a column A, then B is more likely the other operand than the batch size.
  const bool has_operands = std::ranges::count(names_, "a") > 0;
  for (std::size_t column = 0; column < width(); ++column) {
    const std::string name = plain_name(names_[column]);
    if (names_a_count(name) && (name != "b" || !has_operands)) {
      counts_.push_back(column);
    } else if (may_name_a_count(name)) {
      possible_counts_.push_back(column);
    }
  }
}

Shape ShapeColumns::shape(const Row& row) const {
  const auto texts =
      triple_ ? split(row[*triple_], 'x') : std::vector<std::string_view>(row.begin(), row.end());
  if (triple_ && texts.size() != kSides.size())
    lines_->fail("expected a shape such as 96x40x32, and found " + quoted(row[*triple_]));
  const auto side = [&](int which) {
    return whole_number(kSides.at(which), trim(texts[sides_.at(which)]), kLargestSide);
  };
  return {side(0), side(1), side(2)};
}

int ShapeColumns::count(const Row& row) const {
  for (const std::size_t column : possible_counts_) {
    if (!could_repeat(row[column])) continue;
    lines_->fail(fmt::format(
        "column {} may be a count: name it 'count' to repeat each shape, or 'note' to ignore it",
        quoted(names_[column])));
  }
  int count = 1;
  std::string_view counted_by;
  for (const std::size_t column : counts_) {
    const std::string& name = names_[column];
    if (name == "b" && is_a_type(row[column])) continue;
    const int value = whole_number(printable(name), row[column], kMostProducts);
    if (value == 1) continue;
    if (count > 1) {
      lines_->fail(fmt::format(
          "columns {} and {} are both counts: keep one, or give their product in one column",
          quoted(counted_by), quoted(name)));
    }
    count = value;
    counted_by = name;
  }
  return count;
}

void ShapeColumns::note_ignored_numbers(const Row& row, std::set<std::string>& names) const {
  for (std::size_t column = 0; column < width(); ++column) {
    const bool is_used = (!triple_ && std::ranges::count(sides_, column) > 0) ||
                         std::ranges::count(counts_, column) > 0;
    const std::string& name = names_[column];
    if (!is_used && name != "note" && name != "index" && could_repeat(row[column]))
      names.insert(quoted(name));
  }
}

int ShapeColumns::whole_number(std::string_view name, std::string_view text, int most) const {
  const double value = number_in(text).value_or(0);
  const bool may_be_thousands = text.size() > 4 && text.find_last_of(".,' ") == text.size() - 4;
  if (!may_be_thousands && value == std::floor(value) && value >= 1 && value <= most)
    return static_cast<int>(value);
  lines_->fail(fmt::format("{} is {}, and must be a whole number from 1 to {}{}", name,
                           text.empty() ? "missing" : quoted(text), most,
                           may_be_thousands ? ", in digits alone" : ""));
}

}  // namespace gpubench
