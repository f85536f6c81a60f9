#include "benches/workloads/spmv/csr.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <future>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "common/base/rounding.hpp"

namespace gpubench {
namespace {

/// Runs `work` on all parts concurrently. It avoids OpenMP, which ends the program when it cannot
/// start a thread or when an exception leaves a parallel region.
void in_parallel(int parts, const std::function<void(int part)>& work) {
  std::vector<std::future<void>> others;
  others.reserve(parts);
  for (int part = 1; part < parts; ++part)
    others.push_back(std::async(std::launch::async | std::launch::deferred, std::cref(work), part));
  work(0);
  for (std::future<void>& other : others) other.get();
}

/// Each thread reads all entries, and visits those of its own rows. Entries are picked without a
/// branch, so that many of the visits' cache misses overlap.
template <class Visit>
void for_each_backwards(const std::deque<Entry>& entries, std::int64_t rows, Visit visit) {
  constexpr int kMostThreads = 8;
  const int parts = std::min(omp_get_max_threads(), kMostThreads);
  in_parallel(parts, [&](int part) {
    const auto first = static_cast<unsigned>(rows * part / parts);
    const auto count = static_cast<unsigned>(rows * (part + 1) / parts) - first;
    std::array<Entry, 1024> picked{};
    for (auto entry = entries.rbegin(); entry != entries.rend();) {
      std::size_t size = 0;
      for (; entry != entries.rend() && size < picked.size(); ++entry) {
        picked[size] = *entry;
        size += entry->row - first < count ? 1 : 0;
      }
      std::for_each_n(picked.begin(), size, visit);
    }
  });
}

void sort_row(Csr& matrix, int row, std::vector<std::pair<int, double>>& scratch) {
  const int start = matrix.row_starts[row];
  const int end = matrix.row_starts[row + 1];
  if (std::is_sorted(matrix.column_of.data() + start, matrix.column_of.data() + end)) return;
  scratch.clear();
  for (int k = start; k < end; ++k) scratch.emplace_back(matrix.column_of[k], matrix.values[k]);
  std::ranges::sort(scratch, {}, &std::pair<int, double>::first);
  for (int k = start; k < end; ++k)
    std::tie(matrix.column_of[k], matrix.values[k]) = scratch[k - start];
}

void sort_rows(Csr& matrix) {
  constexpr int kRowsPerClaim = 1024;
  std::atomic<int> claimed = 0;
  const auto claim = [&] { return claimed.fetch_add(kRowsPerClaim); };
  const auto claims = static_cast<int>(divide_up(matrix.rows, kRowsPerClaim));
  in_parallel(std::min(omp_get_max_threads(), claims), [&](int /*part*/) {
    std::vector<std::pair<int, double>> scratch;
    for (int first = claim(); first < matrix.rows; first = claim()) {
      const int end = std::min(first + kRowsPerClaim, matrix.rows);
      for (int row = first; row < end; ++row) sort_row(matrix, row, scratch);
    }
  });
}

void merge_duplicates(Csr& matrix) {
  int kept = 0;
  for (int row = 0; row < matrix.rows; ++row) {
    const int start = std::exchange(matrix.row_starts[row], kept);
    for (int k = start; k < matrix.row_starts[row + 1]; ++k) {
      if (k > start && matrix.column_of[k] == matrix.column_of[kept - 1]) {
        matrix.values[kept - 1] += matrix.values[k];
      } else {
        matrix.column_of[kept] = matrix.column_of[k];
        matrix.values[kept++] = matrix.values[k];
      }
    }
  }
  matrix.row_starts.back() = kept;
  matrix.column_of.resize(kept);
  matrix.values.resize(kept);
}

}  // namespace

CsrSize Csr::size() const {
  std::vector<bool> is_used(columns);
  for (const int column : column_of) is_used[column] = true;
  return {rows, columns, std::ssize(values), std::ranges::count(is_used, true), is_complex()};
}

Csr assemble(int rows, int columns, std::deque<Entry> entries) {
  Csr matrix{rows, columns, std::vector<int>(rows + 1), std::vector<int>(entries.size()),
             std::vector<double>(entries.size())};
  // Each row's counter starts at its end, and is at its start once the row is full.
  for_each_backwards(entries, rows, [&](const Entry& entry) { ++matrix.row_starts[entry.row]; });
  std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());
  for_each_backwards(entries, rows, [&](const Entry& entry) {
    const int place = --matrix.row_starts[entry.row];
    matrix.column_of[place] = entry.column;
    matrix.values[place] = entry.value;
  });
  entries.clear();
  sort_rows(matrix);
  merge_duplicates(matrix);
  return matrix;
}

std::vector<Piece> cut_into_pieces(const Csr& matrix, int most_rows, int most_entries) {
  std::vector<Piece> pieces;
  for (int row = 0; row < matrix.rows;) {
    const int start = matrix.row_starts[row];
    const auto ends =
        std::span(matrix.row_starts).subspan(row + 1, std::min(most_rows, matrix.rows - row));
    const std::int64_t limit = std::int64_t{start} + most_entries;
    const auto rows = static_cast<int>(std::ranges::upper_bound(ends, limit) - ends.begin());
    if (rows > 0) {
      pieces.push_back({row, rows, start, ends[rows - 1] - start});
    } else {
      for (int first = start; first < ends.front(); first += most_entries)
        pieces.push_back({row, 1, first, std::min(most_entries, ends.front() - first)});
    }
    row += std::max(rows, 1);
  }
  return pieces;
}

std::vector<Piece> cut_into_bands(const Csr& matrix, int most_rows, std::int64_t sms) {
  int least = 1;
  for (int row = 0; row < matrix.rows; ++row)
    least = std::max(least, matrix.row_starts[row + 1] - matrix.row_starts[row]);
  const auto bands_of = [&](int entries) {
    return std::ssize(cut_into_pieces(matrix, most_rows, entries));
  };
  // Start a little above an SM's share of the entries, since a band must end with a whole row.
  const auto share = static_cast<int>(divide_up(matrix.row_starts.back(), sms));
  int enough = std::max(least, share + share / 32);
  const std::int64_t bands = sms * divide_up(bands_of(enough), sms);
  while (least < enough) {
    const int middle = std::midpoint(least, enough);
    if (bands_of(middle) <= bands) {
      enough = middle;
    } else {
      least = middle + 1;
    }
  }
  return cut_into_pieces(matrix, most_rows, least);
}

}  // namespace gpubench
