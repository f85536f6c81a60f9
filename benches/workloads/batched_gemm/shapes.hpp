#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace gpubench {

/// A dimension is an int, as in cuBLAS. The limit lets it be rounded up to a tile without overflow.
inline constexpr int kLargestSide = 2'000'000'000;
inline constexpr int kMostProducts = 10'000'000;

/// C (m x n) = A (m x k) B (k x n)
struct Shape {
  int m;
  int n;
  int k;

  bool operator==(const Shape&) const = default;
};

/// Element counts of A, B and C, or offsets into the arrays that hold them end to end. Use it only
/// for a batch that is known to fit in memory.
struct Elements {
  std::int64_t a = 0;
  std::int64_t b = 0;
  std::int64_t c = 0;

  void add(Shape shape) {
    a += std::int64_t{shape.m} * shape.k;
    b += std::int64_t{shape.k} * shape.n;
    c += std::int64_t{shape.m} * shape.n;
  }
};

enum class Distribution : std::uint8_t { uniform, skewed, equal };
constexpr auto names_of(Distribution /*tag*/) { return std::array{"uniform", "skewed", "equal"}; }

/// The shapes do not depend on the seed, so that the work is known when a case is planned.
std::vector<Shape> draw_shapes(Distribution distribution, int max_size, int count);

struct ShapeList {
  std::vector<Shape> shapes;
  std::set<std::string> ignored_columns;  ///< Unused columns that hold integers over 1.
};

/// Reads a file in one of the forms that docs/dense.md gives. Throws InputError with the file and
/// the line.
ShapeList read_shapes(const std::string& path);

/// Sorts products into groups of one shape, in linear time. It keeps its memory between uses.
struct ShapeGroups {
  /// Writes to `places` where each product comes in the groups' order.
  void sort(const std::vector<Shape>& shapes, int* places);

  std::vector<int> m;
  std::vector<int> n;
  std::vector<int> k;
  std::vector<int> members;

 private:
  std::vector<int> table_;
};

}  // namespace gpubench
