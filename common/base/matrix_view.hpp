// Non-owning views of matrices in host or device memory.
#pragma once

#include <algorithm>
#include <cstdint>

namespace gpubench {

/// A dense, column-major matrix.
template <class T>
struct MatrixView {
  T* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t stride = rows;

  constexpr T& operator()(std::int64_t row, std::int64_t column) const {
    return data[row + column * stride];
  }

  /// Returns a submatrix, clipped to the matrix's edges.
  [[nodiscard]] constexpr MatrixView block(std::int64_t row, std::int64_t column,
                                           std::int64_t height, std::int64_t width) const {
    return {data + row + column * stride, std::min(height, rows - row),
            std::min(width, columns - column), stride};
  }
  [[nodiscard]] constexpr MatrixView row_block(std::int64_t row, std::int64_t height) const {
    return block(row, 0, height, columns);
  }
  [[nodiscard]] constexpr MatrixView column_block(std::int64_t column, std::int64_t width) const {
    return block(0, column, rows, width);
  }
};

/// A sparse matrix in compressed sparse row (CSR) format.
template <class T>
struct CsrView {
  int rows = 0;
  int columns = 0;
  int nonzeros = 0;
  const int* row_starts = nullptr;  ///< Has `rows` + 1 elements.
  const int* column_of = nullptr;
  const T* values = nullptr;
};

}  // namespace gpubench
