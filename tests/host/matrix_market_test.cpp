#include "benches/workloads/spmv/matrix_market.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <map>
#include <random>

#include "tests/support/expect.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

constexpr const char* kGeneral = "%%MatrixMarket matrix coordinate real general\n";

using Cells = std::map<std::pair<int, int>, double>;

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
      cells[{row, matrix.column_of[k]}] = matrix.values[k];
    }
  }
  return cells;
}

struct Sample {
  std::string text;
  Cells cells;
};

Sample random_file(std::mt19937& random, int most_entries) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto any = [&](std::vector<std::string> choices) {
    return choices[random() % choices.size()];
  };
  const std::string end = any({"\n", "\r\n", "\r"});
  const std::string field = any({"real", "INTEGER", "Pattern"});
  const int mirror = below(3) - 1;
  const int rows = 2 + below(30);
  const int columns = mirror == 0 ? 1 + below(30) : rows;
  const int count = below(most_entries);
  Sample sample{fmt::format("{}{} Matrix coordinate {} {}{}% note{}{} {} {}",
                            any({"", "\xef\xbb\xbf", end}),
                            any({"%%MatrixMarket", "%%matrixmarket"}), field,
                            std::array{"Skew-Symmetric", "general", "SYMMETRIC"}.at(mirror + 1),
                            end, end, rows, columns, count)};
  for (int i = 0; i < count; ++i) {
    const int row = below(rows);
    const int column = mirror < 0 ? (row + 1 + below(rows - 1)) % rows : below(columns);
    const int value = field == "Pattern" ? 1 : below(19) - 9;
    const std::string number = field == "real"
                                   ? any({fmt::format("{}.", value), fmt::format("{:+}.0D0", value),
                                          fmt::format("{}0e-1", value)})
                                   : std::to_string(value);
    sample.text +=
        fmt::format("{}{}{}{}{} {}", end, any({"", " ", end, "%" + end}), row + 1,
                    any({" ", "\t", "   "}), column + 1, field == "Pattern" ? "" : number);
    sample.cells[{row, column}] += value;
    if (mirror != 0 && row != column) sample.cells[{column, row}] += mirror * value;
  }
  sample.text += any({"", end, end + end});
  return sample;
}

TEST(MatrixMarket, ReadsWhatWasWrittenHoweverItIsSpelt) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 500; ++trial) {
    const Sample sample = random_file(random, 80);
    ASSERT_EQ(cells_of(read(sample.text)), sample.cells) << sample.text;
  }
}

TEST(MatrixMarket, ReadsAGzippedFileOfManyBlocksAndRefusesOneThatIsCutOff) {
  std::mt19937 random(8);
  Sample sample;
  while (sample.text.size() < 2'500'000) sample = random_file(random, 400'000);
  const ScratchFile file("");
  auto* const out = gzopen(file.path().c_str(), "wb1");
  gzwrite(out, sample.text.data(), sample.text.size());
  gzclose(out);
  EXPECT_EQ(cells_of(read_matrix_market(file.path())), sample.cells);

  std::filesystem::resize_file(file.path(), std::filesystem::file_size(file.path()) - 5);
  EXPECT_THAT(complaint([&] { return read_matrix_market(file.path()); }),
              AllOf(HasSubstr(file.path()), HasSubstr("unexpected end")));
}

TEST(MatrixMarket, NamesTheLineAndTheCause) {
  const std::string general = kGeneral;
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", ":1: the file is empty"},
      {"1 2 3", ":1: not a Matrix Market file"},
      {"%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 0",
       ":1: the header has 'complex'"},
      {"%%MatrixMarket matrix array real general\n1 1\n1", ":1: the header has 'array'"},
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
    EXPECT_THAT(complaint([&] { return read(fault.first); }), HasSubstr(".txt" + fault.second));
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
