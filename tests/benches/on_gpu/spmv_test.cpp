// Sparse products, on matrices that reach the edges of each kernel.
#include <fmt/format.h>

#include "benches/list.hpp"
#include "tests/support/on_gpu.hpp"
#include "tests/support/scratch_file.hpp"

namespace gpubench::testing {
namespace {

class Spmv : public OnGpu {
 protected:
  /// Returns the metrics of the first row.
  Fields run_file(const std::string& kind, const std::string& body, const char* kernels = "all") {
    const ScratchFile file("%%MatrixMarket matrix " + kind + "\n" + body);
    return run_passing(spmv_benchmark(), {{"matrix", {file.path()}}, {"kernel", {kernels}}})
        .at(0)
        .metrics;
  }
};

/// The lengths lie on both sides of what a thread, and a block of each size, takes.
std::string rows_of_every_length(bool is_complex) {
  std::string entries;
  int count = 0;
  int row = 0;
  for (const int length :
       {1, 64, 65, 480, 481, 991, 992, 993, 2016, 2017, 4064, 4065, 8128, 50'000, 3}) {
    row += length % 2 == 0 ? 1 : 1500;
    for (int column = 1; column <= length; ++column, ++count) {
      entries += fmt::format("{} {} {} {}\n", row, column, count % 7 - 3,
                             is_complex ? std::to_string(count % 5 - 2) : "");
    }
  }
  return fmt::format("{} 60000 {}\n{}", row + 3000, count, entries);
}

TEST_F(Spmv, TakesAnyNumberOfRows) {
  run_passing(spmv_benchmark(), {{"rows", {"1,100003"}}, {"cache", {"warm"}}});
}

TEST_F(Spmv, TakesEmptyRowsAndRowsOfEveryLength) {
  run_file("coordinate integer general", rows_of_every_length(false));
}

TEST_F(Spmv, TakesComplexRowsOfEveryLength) {
  EXPECT_EQ(run_file("coordinate complex general", rows_of_every_length(true)).text("field"),
            "complex");
}

TEST_F(Spmv, TakesBandsWithoutEntries) {
  run_file("coordinate real general", "5000000 9000000 3\n70000 1 2\n70000 9000000 3\n4000000 5 -1",
           "balanced,sorted");
  run_file("coordinate complex general", "5000000 9000000 2\n70000 9000000 3 1\n4000000 5 0 -1",
           "balanced,sorted");
}

TEST_F(Spmv, TakesArrays) {
  EXPECT_EQ(run_file("array real skew-symmetric", "3 3\n7\n-0.5\n2").integer("nonzeros"), 6);

  constexpr int kN = 301;
  std::string triangle = fmt::format("{0} {0}\n", kN);
  for (int column = 0; column < kN; ++column) {
    for (int row = column; row < kN; ++row)
      triangle += fmt::format("{} {}\n", 1 + (row + column) % 9, (row - column) % 4);
  }
  EXPECT_EQ(run_file("array complex hermitian", triangle).integer("nonzeros"), kN * kN);
}

}  // namespace
}  // namespace gpubench::testing
