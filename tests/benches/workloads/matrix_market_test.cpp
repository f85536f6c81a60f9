#include "benches/workloads/spmv/matrix_market.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <complex>
#include <map>
#include <random>

#include "tests/support/expect.hpp"
#include "tests/support/packing.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

constexpr const char* kGeneral = "%%MatrixMarket matrix coordinate real general\n";

using Cells = std::map<std::pair<int, int>, std::complex<double>>;

Csr read(const std::string& text) { return read_matrix_market(ScratchFile(text).path()); }

/// Also expects the form that the kernels rely on.
Cells cells_of(const Csr& matrix) {
  Cells cells;
  EXPECT_EQ(std::ssize(matrix.row_starts), matrix.rows + 1);
  EXPECT_EQ(matrix.row_starts.back(), std::ssize(matrix.values));
  for (int row = 0; row < matrix.rows; ++row) {
    int previous = -1;
    for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) {
      EXPECT_GT(matrix.column_of[k], std::exchange(previous, matrix.column_of[k]));
      EXPECT_LT(matrix.column_of[k], matrix.columns);
      cells[{row, matrix.column_of[k]}] = {matrix.values[k],
                                           matrix.is_complex() ? matrix.imag_values.at(k) : 0};
    }
  }
  return cells;
}

struct Sample {
  std::string text;
  Cells cells;
};

/// Writes a file of any kind, in any spelling, and keeps the cells that it stands for.
class RandomWriter {
 public:
  explicit RandomWriter(std::mt19937& random) : random_(random) {}

  Sample write(int most_entries) {
    const int rows = 2 + below(is_array_ ? 6 : 30);
    const int columns = symmetry_ == "general" ? 1 + below(30) : rows;
    sample_.text =
        fmt::format("{}{} Matrix {} {} {}{}% note{}{} {}", any({"", "\xef\xbb\xbf", end_}),
                    any({"%%MatrixMarket", "%%matrixmarket"}), is_array_ ? "Array" : "coordinate",
                    field_, symmetry_, end_, end_, rows, columns);
    if (is_array_) {
      for (int place = 0; place < rows * columns; ++place) {
        const int row = place % rows;
        const int column = place / rows;
        if (symmetry_ == "general" || row > column || (row == column && !is_skew_))
          add(row, column);
      }
    } else {
      const int count = below(most_entries);
      sample_.text += fmt::format(" {}", count);
      for (int i = 0; i < count; ++i) {
        const int row = below(rows);
        add(row, is_skew_ ? (row + 1 + below(rows - 1)) % rows : below(columns));
      }
    }
    sample_.text += any({"", end_, end_ + end_});
    return sample_;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string any(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

  void add(int row, int column) {
    const bool is_hermitian = symmetry_ == "hermitian";
    sample_.text += end_ + any({"", " ", end_, "%" + end_});
    if (!is_array_)
      sample_.text += fmt::format("{}{}{}", row + 1, any({" ", "\t", "   "}), column + 1);
    std::complex<double> value = field_ == "Pattern" ? 1 : spell(below(19) - 9);
    if (field_ == "complex") value.imag(spell(is_hermitian && row == column ? 0 : below(5) - 2));
    if (is_array_ && value == 0.0) return;

    sample_.cells[{row, column}] += value;
    if (symmetry_ == "general" || row == column) return;
    if (is_hermitian) value = std::conj(value);
    sample_.cells[{column, row}] += is_skew_ ? -value : value;
  }

  double spell(int number) {
    sample_.text += field_ == "INTEGER"
                        ? fmt::format(" {}", number)
                        : any({fmt::format(" {}.", number), fmt::format(" {:+}.0D0", number),
                               fmt::format(" {}0e-1", number)});
    return number;
  }

  std::mt19937& random_;
  std::string end_ = any({"\n", "\r\n", "\r"});
  std::string field_ = any({"real", "INTEGER", "complex", "Pattern"});
  std::string symmetry_ = any({"general", "SYMMETRIC", "Skew-Symmetric", "hermitian"});
  bool is_skew_ = symmetry_ == "Skew-Symmetric";
  bool is_array_ = field_ != "Pattern" && below(2) == 0;
  Sample sample_;
};

Sample random_file(std::mt19937& random, int most_entries) {
  return RandomWriter(random).write(most_entries);
}

TEST(MatrixMarket, ReadsAnArrayByColumnsAndMirrorsEachSymmetry) {
  const auto cells = [](const std::string& text) {
    return cells_of(read("%%MatrixMarket matrix " + text));
  };
  EXPECT_EQ(cells("array integer general\n2 2\n1\n2\n0\n4"),
            (Cells{{{0, 0}, 1}, {{1, 0}, 2}, {{1, 1}, 4}}));
  EXPECT_EQ(cells("array complex skew-symmetric\n2 2\n1 2"),
            (Cells{{{1, 0}, {1, 2}}, {{0, 1}, {-1, -2}}}));
  EXPECT_EQ(cells("coordinate complex symmetric\n2 2 1\n2 1 1 2"),
            (Cells{{{1, 0}, {1, 2}}, {{0, 1}, {1, 2}}}));
  EXPECT_EQ(cells("coordinate complex hermitian\n2 2 2\n2 1 1 2\n1 1 5 1e-17"),
            (Cells{{{1, 0}, {1, 2}}, {{0, 1}, {1, -2}}, {{0, 0}, {5, 1e-17}}}));
  EXPECT_EQ(cells("coordinate real hermitian\n2 2 1\n2 1 3"), (Cells{{{1, 0}, 3}, {{0, 1}, 3}}));
}

TEST(MatrixMarket, ReadsWhatWasWrittenHoweverItIsSpelt) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 1000; ++trial) {
    const Sample sample = random_file(random, 80);
    ASSERT_EQ(cells_of(read(sample.text)), sample.cells) << sample.text;
  }
}

TEST(MatrixMarket, ReadsAGzippedFileOfManyBlocksAndRefusesOneThatIsCutOff) {
  std::mt19937 random(8);
  Sample sample;
  while (sample.text.size() < 2'500'000) sample = random_file(random, 400'000);
  const std::string packed = compressed(sample.text);
  EXPECT_EQ(cells_of(read(packed)), sample.cells);
  EXPECT_THAT(error_message_of([&] { return read(packed.substr(0, packed.size() - 5)); }),
              AllOf(HasSubstr(".txt"), HasSubstr("unexpected end")));
}

TEST(MatrixMarket, BlamesAWrongChecksumAndNotTheLineThatItSpoilt) {
  std::string packed = compressed(kGeneral + std::string("2 x 1") + std::string(3 << 20, '\n'));
  EXPECT_THAT(error_message_of([&] { return read(packed); }),
              HasSubstr(":2: the number of columns"));
  packed[packed.size() - 8] ^= 1;
  EXPECT_THAT(error_message_of([&] { return read(packed); }), HasSubstr("damaged"));
}

TEST(MatrixMarket, FindsTheMatrixInAnArchiveOfTheCollection) {
  const auto holding = [](int value) { return fmt::format("{}1 1 1\n1 1 {}", kGeneral, value); };
  const auto values = [](const Members& members) { return read(compressed(tar(members))).values; };
  for (const char* const path : {"web.1_b/web.1_b.mtx", "./HB/a/a.mtx", "a.mtx", "./A.MTX"}) {
    EXPECT_THAT(values({{"a/", ""},
                        {"a/a_b.mtx", holding(1)},
                        {"a/a.txt", "notes"},
                        {path, holding(2)},
                        {"a/a_x.mtx", holding(3)}}),
                ElementsAre(2))
        << path;
  }
  EXPECT_THAT(error_message_of([&] { return values({{"a/a_b.mtx", holding(1)}}); }),
              HasSubstr("has no NAME/NAME.mtx"));
  EXPECT_THAT(
      error_message_of([&] { return values({{"a_b.mtx", holding(1)}, {"a.mtx", holding(2)}}); }),
      HasSubstr("has both a_b.mtx and a.mtx"));
}

/// Reads under a limit on the address space that rises until it is enough. Returns whether it
/// was too low at first.
bool read_with_ever_more_memory(const std::string& path) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  for (rlim_t spare = 0;; spare += 500'000) {
    limit.rlim_cur = pages * getpagesize() + spare;
    setrlimit(RLIMIT_AS, &limit);
    try {
      read_matrix_market(path);
      return spare > 0;
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
}

TEST(MatrixMarketDeathTest, ThrowsWhenMemoryRunsOut) {
  // A new process, which has no freed memory and no threads' stacks to use again.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exhaust = [] {
    constexpr int kLength = 200'000;
    std::string text = fmt::format("{0}5000 {1} {1}\n", kGeneral, kLength);
    for (int column = kLength; column > 0; --column) text += fmt::format("4000 {} 1\n", column);
    return read_with_ever_more_memory(ScratchFile(compressed(text)).path());
  };
  EXPECT_EXIT(std::_Exit(exhaust() ? 0 : 1), ::testing::ExitedWithCode(0), "");
}

TEST(MatrixMarket, NamesTheLineAndTheCause) {
  const std::string general = kGeneral;
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", ":1: the file is empty"},
      {"1 2 3", ":1: not a Matrix Market file"},
      {"%%MatrixMarket\xc2\xa0matrix",
       ":1: not a Matrix Market file, plain or packed by gzip, bzip2, xz or tar: it starts with "
       "'%%MatrixMarket??matrix'"},
      {"%%MatrixMarket vector array real general\n1\n1", ":1: the header has 'vector'"},
      {"%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1",
       ":3: the imaginary part is missing"},
      {"%%MatrixMarket matrix coordinate complex hermitian\n1 1 1\n1 1 1 1", ":3: a hermitian"},
      {"%%MatrixMarket matrix array pattern general\n1 1", ":1: an array lists values"},
      {"%%MatrixMarket matrix array real general\n1 1 1\n1", ":2: the line should end"},
      {"%%MatrixMarket matrix array real general\n90000 90000", ":2: the array has 8100000000"},
      {"%%MatrixMarket matrix array real symmetric\n3 3\n1", ":3: the file ends after 1 of its 6"},
      {"%%MatrixMarket matrix array real skew-symmetric\n2 2\n0\n1\n0",
       ":4: there are more entries than the 1"},
      {"%%MatrixMarket matrix coordinate real symmetric\n2 3 0",
       ":2: a symmetric matrix must be square"},
      {"%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n1 1 5",
       ":3: a skew-symmetric"},
      {general + "% only this", ":2: the file ends before"},
      {general + "250000001 1 1", ":2: the number of rows is '250000001'"},
      {general + "9 9 99999999999999999999", ":2: the number of entries"},
      {general + "250000000 250000000 20000000\n1 1 1",
       ":3: the file ends after 1 of its 20000000"},
      {general + "2 2 1\r\n\r\n3 1 1", ":4: the row is '3'"},
      {general + "2 2 1\n1 0 1", ":3: the column is '0'"},
      {general + "2 2 1\n1 1", ":3: the value is missing"},
      {general + "2 2 1\n1 1 1,5", ":3: the value '1,5'"},
      {general + "2 2 1\n1 1 nan", ":3: the value 'nan'"},
      {general + "2 2 1\n1 1 1e999", ":3: the value '1e999'"},
      {general + "2 2 1\n1 1 1 2", ":3: the line should end before '2'"},
      {general + "2 2 1\n1 1 1\n2 2 1", ":4: there are more entries than the 1"},
      {general + std::string(3 << 20, '1'), ":2: the line is over the limit"}};
  for (const auto& fault : faults)
    EXPECT_THAT(error_message_of([&] { return read(fault.first); }),
                HasSubstr(".txt" + fault.second));
}

TEST(MatrixMarket, GivesASoundMatrixOrAnErrorForAnyDamage) {
  std::mt19937 random(9);
  const std::string bytes("0123456789 \t\r\n%+-.eEdx\0\x1f\x8b\xff", 26);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = random_file(random, 12).text;
    for (auto edits = 1 + random() % 3; edits > 0; --edits)
      text.replace(random() % text.size(), random() % 3, random() % 2,
                   bytes[random() % bytes.size()]);
    try {
      cells_of(read(text));
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), AllOf(HasSubstr(".txt"), Not(HasSubstr("\n"))));
      ++refused;
    }
  }
  EXPECT_THAT(refused, AllOf(::testing::Gt(1000), ::testing::Lt(3000)));
}

}  // namespace
}  // namespace gpubench::testing
