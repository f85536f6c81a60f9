#include "benches/workloads/spmv/generators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/random.hpp"

namespace gpubench {
namespace {

// Each pattern has `length`, the nonzeros of a row, and `fill`, which writes their sorted columns.

/// A seven-point stencil on a cube, whose last layers may be cut off.
struct Stencil {
  int rows;
  int side = static_cast<int>(std::ceil(std::cbrt(rows - 0.5)));

  int fill(int row, int* columns, RandomWords /*random*/ = {0, 0}) const {
    const int x = row % side;
    const int y = row / side % side;
    int count = 0;
    const auto add = [&](bool is_inside, int column) {
      if (is_inside && column >= 0 && column < rows) columns[count++] = column;
    };
    add(true, row - side * side);
    add(y > 0, row - side);
    add(x > 0, row - 1);
    add(true, row);
    add(x + 1 < side, row + 1);
    add(y + 1 < side, row + side);
    add(true, row + side * side);
    return count;
  }
  [[nodiscard]] int length(int row) const {
    std::array<int, 7> columns{};
    return fill(row, columns.data());
  }
};

struct Banded {
  static constexpr int kHalfWidth = 16;
  int rows;

  [[nodiscard]] int length(int row) const {
    return std::min(row, kHalfWidth) + 1 + std::min(rows - 1 - row, kHalfWidth);
  }
  void fill(int row, int* columns, RandomWords /*random*/) const {
    std::iota(columns, columns + length(row), std::max(row - kHalfWidth, 0));
  }
};

/// Returns a pseudo-random number between 0 and 1 that does not depend on the seed.
double draw_for(int row) { return (RandomWords(0, 0)(row) + 0.5) * 0x1p-32; }

/// Picks one random column in each of `count` equal parts of `width`, so that they are sorted.
void spread(int* columns, int count, int first, std::int64_t width, RandomWords random) {
  std::int64_t start = 0;
  for (int i = 0; i < count; ++i) {
    const std::int64_t end = (i + 1) * width / count;
    columns[i] = static_cast<int>(first + start + ((end - start) * random(i) >> 32));
    start = end;
  }
}

/// Row lengths follow a Pareto distribution with minimum 4 and exponent 1.5. Columns are anywhere.
struct PowerLaw {
  int rows;

  [[nodiscard]] int length(int row) const {
    const double draw = draw_for(row);
    return static_cast<int>(std::min<double>(4 / std::cbrt(draw * draw), rows));
  }
  void fill(int row, int* columns, RandomWords random) const {
    spread(columns, length(row), 0, rows, random);
  }
};

/// Nodes with 2 to 9 links to others nearby, and a few supply rails that reach everywhere.
struct Circuit {
  static constexpr int kMostLinks = 9;
  static constexpr int kNearby = 2048;
  int rows;

  [[nodiscard]] int length(int row) const {
    constexpr double kRails = 1e-3;
    const double draw = draw_for(row);
    const double links = draw < kRails ? 50 + 300 * draw / kRails : 2 + (kMostLinks - 1) * draw;
    return std::min(static_cast<int>(links), rows);
  }
  void fill(int row, int* columns, RandomWords random) const {
    const int width = length(row) > kMostLinks ? rows : std::min(kNearby, rows);
    spread(columns, length(row), std::clamp(row - width / 2, 0, rows - width), width, random);
  }
};

template <class Use>
auto with_pattern(Generator generator, int rows, Use use) {
  switch (generator) {
    case Generator::stencil: return use(Stencil{rows});
    case Generator::banded: return use(Banded{rows});
    case Generator::power_law: return use(PowerLaw{rows});
    default: return use(Circuit{rows});
  }
}

}  // namespace

std::int64_t usual_rows(Generator generator) {
  return std::array{8'000'000, 1'500'000, 4'000'000, 171'000}.at(static_cast<int>(generator));
}

CsrSize generated_size(Generator generator, int rows) {
  return with_pattern(generator, rows, [rows](const auto& pattern) {
    std::int64_t nonzeros = 0;
#pragma omp parallel for reduction(+ : nonzeros)
    for (int row = 0; row < rows; ++row) nonzeros += pattern.length(row);
    return CsrSize{rows, rows, nonzeros};
  });
}

Csr generate(Generator generator, int rows, std::uint64_t seed) {
  return with_pattern(generator, rows, [=](const auto& pattern) {
    Csr matrix{rows, rows, std::vector<int>(rows + 1)};
    std::vector<int>& starts = matrix.row_starts;
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) starts[row + 1] = pattern.length(row);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    matrix.column_of.resize(starts.back());
    matrix.values.resize(starts.back());
    const RandomReals<double> values{{seed, 0}};
#pragma omp parallel for schedule(dynamic, 4096)
    for (int row = 0; row < rows; ++row) {
      pattern.fill(row, &matrix.column_of[starts[row]], RandomWords(seed, row + 2));
      for (int k = starts[row]; k < starts[row + 1]; ++k) matrix.values[k] = values(k);
    }
    return matrix;
  });
}

}  // namespace gpubench
