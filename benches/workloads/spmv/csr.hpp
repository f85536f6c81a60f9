#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "common/base/matrix_view.hpp"

namespace gpubench {

inline constexpr std::int64_t kMostSparseRows = 250'000'000;
inline constexpr std::int64_t kMostNonzeros = 2'000'000'000;

struct CsrSize {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t nonzeros = 0;
  std::int64_t used_columns = columns;
  bool is_complex = false;

  /// A multiply and an add for each entry, or four of each for a complex one.
  [[nodiscard]] std::int64_t flops() const { return (is_complex ? 8 : 2) * nonzeros; }

  [[nodiscard]] std::int64_t value_bytes(std::int64_t real_bytes) const {
    return is_complex ? 2 * real_bytes : real_bytes;
  }

  /// The least that a product moves: the matrix, y, and the elements of x that it uses.
  [[nodiscard]] std::int64_t traffic(std::int64_t real_bytes) const {
    return 4 * (nonzeros + rows + 1) + value_bytes(real_bytes) * (nonzeros + rows + used_columns);
  }
  [[nodiscard]] std::int64_t storage(std::int64_t real_bytes) const {
    return traffic(real_bytes) + value_bytes(real_bytes) * (columns - used_columns);
  }
};

/// A CSR matrix on the host. Each row's columns are in ascending order.
struct Csr {
  int rows = 0;
  int columns = 0;
  std::vector<int> row_starts;
  std::vector<int> column_of;
  std::vector<double> values;       ///< The real parts, for a complex matrix.
  std::vector<double> imag_values;  ///< Empty for a real matrix.

  [[nodiscard]] bool is_complex() const { return !imag_values.empty(); }

  /// Returns a real matrix with this sparsity pattern and with `parts` as its values.
  [[nodiscard]] CsrView<double> view(const std::vector<double>& parts) const {
    return {rows, columns, row_starts.back(), row_starts.data(), column_of.data(), parts.data()};
  }
  [[nodiscard]] CsrSize size() const;

  bool operator==(const Csr&) const = default;
};

struct Entry {
  int row;
  int column;
  double value;
};

/// Builds a CSR matrix from entries in any order. Duplicate entries are summed.
Csr assemble(int rows, int columns, std::deque<Entry> entries);

/// What one block does: some whole rows, or a part of one long row.
struct alignas(16) Piece {
  int first_row;
  int rows;
  int first_entry;
  int entries;
};

std::vector<Piece> cut_into_pieces(const Csr& matrix, int most_rows, int most_entries);

/// Cuts the matrix into bands of whole rows with nearly equal nonzeros, for full waves of blocks.
std::vector<Piece> cut_into_bands(const Csr& matrix, int most_rows, std::int64_t sms);

}  // namespace gpubench
