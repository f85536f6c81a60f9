#include "benches/workloads/spmv/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "benches/workloads/common/line_reader.hpp"
#include "common/base/complex.hpp"
#include "common/base/text.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

/// The SuiteSparse collection packs a matrix as NAME/NAME.mtx, with others such as NAME/NAME_b.mtx.
/// A user packs one without a folder.
bool is_main_matrix(const std::string& member) {
  const auto path = std::filesystem::path(member).lexically_normal();
  return lowercase(path.extension().string()) == ".mtx" &&
         (!path.has_parent_path() || path.stem() == path.parent_path().filename());
}

enum class Field : std::uint8_t { pattern, real, complex };
enum class Symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

class Parser {
 public:
  explicit Parser(const std::string& path)
      : lines_(path, {"NAME/NAME.mtx, nor a .mtx file outside any folder", is_main_matrix}) {}

  Csr parse() {
    read_banner();
    read_sizes();
    require_memory();
    if (is_array_) {
      read_array();
    } else {
      read_coordinates();
    }
    if (next_data_line())
      lines_.fail(fmt::format("there are more entries than the {} that the header gives", count_));

    Csr matrix = assemble(rows_, columns_, std::move(real_parts_));
    if (field_ == Field::complex)
      matrix.imag_values = assemble(rows_, columns_, std::move(imag_parts_)).values;
    return matrix;
  }

 private:
  void read_banner() {
    rest_ = trim(lines_.next().value_or(""));
    if (rest_.empty()) lines_.fail("the file is empty");
    const std::string_view first_word = word();
    const std::string banner = lowercase(first_word);
    if (banner != "%%matrixmarket" && banner != "%matrixmarket") {
      lines_.fail(
          fmt::format("not a Matrix Market file, plain or packed by gzip, bzip2, xz or tar: it "
                      "starts with {} and not with %%MatrixMarket",
                      quoted(first_word)));
    }
    keyword({"matrix"});
    is_array_ = keyword({"coordinate", "array"}) == "array";

    const std::string field =
        keyword({"real", "double", "integer", "unsigned-integer", "complex", "pattern"});
    if (field == "complex") field_ = Field::complex;
    if (field == "pattern") field_ = Field::pattern;
    if (is_array_ && field_ == Field::pattern)
      lines_.fail("an array lists values, so it cannot be a pattern");

    const std::string symmetry = keyword({"general", "symmetric", "skew-symmetric", "hermitian"});
    if (symmetry == "symmetric") symmetry_ = Symmetry::symmetric;
    if (symmetry == "skew-symmetric") symmetry_ = Symmetry::skew_symmetric;
    if (symmetry == "hermitian") symmetry_ = Symmetry::hermitian;
  }

  void read_sizes() {
    if (!next_data_line()) lines_.fail("the file ends before the line of sizes");
    rows_ = whole_number("the number of rows", 1, kMostSparseRows);
    columns_ = whole_number("the number of columns", 1, kMostSparseRows);
    if (!is_array_)
      count_ = whole_number("the number of entries", 0, kMostNonzeros / (is_mirrored() ? 2 : 1));
    end_line();
    if (is_mirrored() && rows_ != columns_) lines_.fail("a symmetric matrix must be square");
    if (!is_array_) return;

    count_ = std::int64_t{rows_} * columns_;
    if (count_ > kMostNonzeros)
      lines_.fail(
          fmt::format("the array has {} entries, and the limit is {}", count_, kMostNonzeros));
    if (is_mirrored()) count_ = (count_ + rows_) / 2 - std::int64_t{rows_} * first_listed_row(0);
  }

  void require_memory() const {
    // Each real or imaginary part is stored as an Entry until the CSR arrays are built.
    const std::int64_t parts = field_ == Field::complex ? 2 : 1;
    const std::int64_t entries = count_ * (is_mirrored() ? 2 : 1);
    const std::int64_t bytes = entries * (parts * sizeof(Entry) + 12) + parts * rows_ * 4;
    if (bytes <= host_memory_bytes()) return;
    lines_.fail(fmt::format("reading this needs {}, and the host has {}", format_bytes(bytes),
                            format_bytes(host_memory_bytes())));
  }

  void read_coordinates() {
    while (done_ < count_) {
      next_entry_line();
      const int row = whole_number("the row", 1, rows_) - 1;
      const int column = whole_number("the column", 1, columns_) - 1;
      add(row, column, read_value());
    }
  }

  void read_array() {
    for (int column = 0; column < columns_; ++column) {
      for (int row = first_listed_row(column); row < rows_; ++row) {
        next_entry_line();
        if (const Complex<double> value = read_value(); value != 0) add(row, column, value);
      }
    }
  }

  /// A mirrored array lists its lower triangle, and a skew-symmetric one omits the diagonal too.
  [[nodiscard]] int first_listed_row(int column) const {
    if (!is_mirrored()) return 0;
    return symmetry_ == Symmetry::skew_symmetric ? column + 1 : column;
  }

  [[nodiscard]] bool is_mirrored() const { return symmetry_ != Symmetry::general; }

  /// Stores the entry, and its transposed counterpart if the matrix has a symmetry.
  void add(int row, int column, Complex<double> value) {
    store(row, column, value);
    if (!is_mirrored()) return;
    if (row == column) {
      check_diagonal(value);
      return;
    }
    if (symmetry_ == Symmetry::skew_symmetric) value.real = -value.real;
    if (symmetry_ != Symmetry::symmetric) value.imag = -value.imag;
    store(column, row, value);  // NOLINT(readability-suspicious-call-argument)
  }

  void check_diagonal(Complex<double> value) const {
    // Allow the tiny imaginary part that rounding leaves on the diagonal of a computed product.
    constexpr double kNoise = 1e-6;
    if (symmetry_ == Symmetry::skew_symmetric && value != 0)
      lines_.fail("a skew-symmetric matrix has no entry on its diagonal");
    if (symmetry_ == Symmetry::hermitian && std::abs(value.imag) > kNoise * std::abs(value.real))
      lines_.fail("a hermitian matrix has only real numbers on its diagonal");
  }

  void store(int row, int column, Complex<double> value) {
    real_parts_.push_back({row, column, value.real});
    if (field_ == Field::complex) imag_parts_.push_back({row, column, value.imag});
  }

  /// Reads the value, which must end the line.
  Complex<double> read_value() {
    Complex<double> value = field_ == Field::pattern ? 1 : real_number("the value");
    if (field_ == Field::complex) value.imag = real_number("the imaginary part");
    end_line();
    return value;
  }

  void next_entry_line() {
    if (!next_data_line())
      lines_.fail(fmt::format("the file ends after {} of its {} entries", done_, count_));
    ++done_;
  }

  std::string keyword(const std::vector<std::string>& known) {
    std::string found = lowercase(word());
    if (std::ranges::count(known, found) > 0) return found;
    lines_.fail(fmt::format("the header has {}, and only these can be read there: {}",
                            found.empty() ? "too few words" : gpubench::quoted(found),
                            join(known)));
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

  double real_number(const char* what) {
    const std::string_view text = word();
    if (text.empty()) lines_.fail(fmt::format("{} is missing", what));
    double number = NAN;
    if (std::from_chars(text.begin(), text.end(), number).ptr == text.end() &&
        std::isfinite(number))
      return number;
    // strtod handles what from_chars rejects: a plus sign, Fortran's D for E, and underflow.
    std::string plain = lowercase(text);
    std::ranges::replace(plain, 'd', 'e');
    char* end = nullptr;
    number = std::strtod(plain.c_str(), &end);
    if (end == plain.data() + plain.size() && std::isfinite(number) &&
        plain.find('x') == std::string::npos)
      return number;
    lines_.fail(fmt::format("{} {} is not a finite number", what, quoted(text)));
  }

  LineReader lines_;
  std::string_view rest_;  ///< The unread part of the current line.
  bool is_array_ = false;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  int rows_ = 0;
  int columns_ = 0;
  std::int64_t count_ = 0;  ///< The number of entries that the file lists.
  std::int64_t done_ = 0;
  std::deque<Entry> real_parts_;
  std::deque<Entry> imag_parts_;
};

}  // namespace

Csr read_matrix_market(const std::string& path) { return Parser(path).parse(); }

}  // namespace gpubench
