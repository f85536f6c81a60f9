#include "benches/workloads/spmv/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/text.hpp"
#include "benches/workloads/common/line_reader.hpp"
#include "common/room.hpp"

namespace gpubench {
namespace {

class Parser {
 public:
  explicit Parser(const std::string& path) : lines_(path) {}

  Csr parse() {
    read_banner();
    if (!next_data_line()) lines_.fail("the file ends before the line of sizes");
    const int rows = whole_number("the number of rows", 1, kMostSparseRows);
    const int columns = whole_number("the number of columns", 1, kMostSparseRows);
    const int count = whole_number("the number of entries", 0, kMostNonzeros / (mirror_ ? 2 : 1));
    end_line();
    if (mirror_ && rows != columns) lines_.fail("a symmetric matrix must be square");

    const std::int64_t bytes =
        std::int64_t{28} * count * (mirror_ ? 2 : 1) + std::int64_t{4} * rows;
    if (bytes > host_memory_bytes()) {
      lines_.fail(fmt::format("reading this needs {}, and the host has {}", format_bytes(bytes),
                              format_bytes(host_memory_bytes())));
    }

    std::deque<Entry> entries;
    for (int done = 0; done < count; ++done) {
      if (!next_data_line())
        lines_.fail(fmt::format("the file ends after {} of its {} entries", done, count));
      const int row = whole_number("the row", 1, rows) - 1;
      const int column = whole_number("the column", 1, columns) - 1;
      const double value = has_values_ ? real_number() : 1;
      end_line();
      if (mirror_ == -1 && row == column && value != 0)
        lines_.fail("a skew-symmetric matrix has no entry on its diagonal");
      entries.push_back({row, column, value});
      if (mirror_ && row != column) entries.push_back({column, row, *mirror_ * value});
    }
    if (next_data_line())
      lines_.fail(fmt::format("there are more entries than the {} that the header gives", count));
    return assemble(rows, columns, std::move(entries));
  }

 private:
  void read_banner() {
    rest_ = trim(lines_.next().value_or(""));
    if (rest_.empty()) lines_.fail("the file is empty");
    const std::string banner = lowercase(word());
    if (banner != "%%matrixmarket" && banner != "%matrixmarket") {
      lines_.fail(
          "not a Matrix Market file, which is plain or gzipped text that starts with "
          "%%MatrixMarket. Unpack a .tar.gz first");
    }
    keyword({"matrix"});
    keyword({"coordinate"});
    has_values_ =
        keyword({"real", "double", "integer", "unsigned-integer", "pattern"}) != "pattern";
    const std::string symmetry = keyword({"general", "symmetric", "skew-symmetric"});
    if (symmetry != "general") mirror_ = symmetry == "symmetric" ? 1 : -1;
  }

  std::string keyword(const std::vector<std::string>& known) {
    std::string found = lowercase(word());
    if (std::ranges::count(known, found) > 0) return found;
    lines_.fail(fmt::format("the header has {}, and only these can be read there: {}",
                            found.empty() ? "too few words" : quoted(found), join(known)));
  }

  bool next_data_line() {
    do {
      rest_ = trim(lines_.next().value_or(""));
    } while (rest_.starts_with('%'));
    return !rest_.empty();
  }

  std::string_view word() {
    const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
    const auto* const first = std::ranges::find_if_not(rest_, is_space);
    const auto* const last = std::find_if(first, rest_.end(), is_space);
    rest_ = {last, rest_.end()};
    return {first, last};
  }

  void end_line() {
    if (rest_.empty() || trim(rest_).starts_with('%')) return;
    lines_.fail(fmt::format("the line should end before {}", quoted(trim(rest_))));
  }

  int whole_number(const char* what, std::int64_t least, std::int64_t most) {
    const std::string_view text = word();
    std::int64_t number = -1;
    const char* const end = std::from_chars(text.begin(), text.end(), number).ptr;
    if (end == text.end() && number >= least && number <= most) return static_cast<int>(number);
    lines_.fail(fmt::format("{} is {}, and must be a whole number from {} to {}", what,
                            text.empty() ? "missing" : quoted(text), least, most));
  }

  double real_number() {
    const std::string_view text = word();
    if (text.empty()) lines_.fail("the value is missing");
    double number = NAN;
    if (std::from_chars(text.begin(), text.end(), number).ptr == text.end() &&
        std::isfinite(number))
      return number;
    // What from_chars does not take: a plus sign, Fortran's D for E, and underflow.
    std::string plain = lowercase(text);
    std::ranges::replace(plain, 'd', 'e');
    char* end = nullptr;
    number = std::strtod(plain.c_str(), &end);
    if (end == plain.data() + plain.size() && std::isfinite(number) &&
        plain.find('x') == std::string::npos)
      return number;
    lines_.fail(fmt::format("the value {} is not a finite number", quoted(text)));
  }

  LineReader lines_;
  std::string_view rest_;  ///< Of the current line.
  bool has_values_ = true;
  std::optional<double> mirror_;  ///< What an entry is multiplied by across the diagonal.
};

}  // namespace

Csr read_matrix_market(const std::string& path) { return Parser(path).parse(); }

}  // namespace gpubench
