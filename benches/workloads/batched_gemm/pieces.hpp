// Cuts products into pieces along m, n and k, and numbers the pieces through the whole batch.
#pragma once

#include <cstdint>
#include <vector>

#include "benches/workloads/batched_gemm/shapes.hpp"
#include "common/base/rounding.hpp"

namespace gpubench {

constexpr std::int64_t count_pieces(Shape shape, Shape piece) {
  return divide_up(shape.m, piece.m) * divide_up(shape.n, piece.n) * divide_up(shape.k, piece.k);
}

/// A piece that is one tile of C and is not split along k.
constexpr Shape whole_tile(int side) { return {side, side, kLargestSide}; }

/// Returns the index of each product's first piece, followed by the total number of pieces.
inline std::vector<std::int64_t> piece_starts(const std::vector<Shape>& shapes, Shape piece) {
  std::vector<std::int64_t> starts(1);
  for (const Shape shape : shapes) starts.push_back(starts.back() + count_pieces(shape, piece));
  return starts;
}

/// Binary search: returns the position of the last of the sorted `starts` that is at most `index`.
constexpr int owner_of(std::int64_t index, const std::int64_t* starts, int count) {
  int first = 0;
  while (count > 1) {
    const int half = count / 2;
    if (starts[first + half] <= index) first += half;
    count -= half;
  }
  return first;
}

/// The origin of a product's piece number `index`. Pieces are numbered down the columns of C.
struct Corner {
  constexpr Corner(Shape shape, Shape piece, std::int64_t index) {
    const std::int64_t down = divide_up(shape.m, piece.m);
    const std::int64_t across = divide_up(shape.n, piece.n);
    row = index % down * piece.m;
    column = index / down % across * piece.n;
    term = index / down / across * piece.k;
  }

  std::int64_t row = 0;
  std::int64_t column = 0;
  std::int64_t term = 0;
};

}  // namespace gpubench
