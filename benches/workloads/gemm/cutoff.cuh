// Elements above a threshold go in double, and the rest in single:
//   A B = small(A) small(B) + large(A) B + small(A) large(B)
// A bit marks each large element, so their number needs no bound.
#pragma once

#include "common/base/rounding.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {

/// A row of bits for each row of A, or for each column of B.
struct Marks {
  static constexpr int kBits = 32;
  MatrixView<unsigned> words;

  __device__ void set(std::int64_t line, std::int64_t k) const {
    atomicOr(&words(line, k / kBits), 1U << k % kBits);
  }

  template <class Visit>
  __device__ static void for_each_bit(unsigned bits, int word, Visit visit) {
    for (; bits != 0; bits &= bits - 1) visit(word * kBits + __ffs(static_cast<int>(bits)) - 1);
  }
};

/// Gives a small element as a float. For a large element, it sets the mark and gives zero.
struct SmallPart {
  MatrixView<double> matrix;
  double threshold;
  Marks marks;
  bool by_rows;

  __device__ float operator()(std::int64_t index) const {
    const double value = matrix.data[index];
    if (fabs(value) <= threshold) return static_cast<float>(value);
    const std::int64_t row = index % matrix.rows;
    const std::int64_t column = index / matrix.rows;
    by_rows ? marks.set(row, column) : marks.set(column, row);
    return 0;
  }
};

inline constexpr int kCutoffThreads = 256;

/// A thread takes `Columns` elements of a row of C. Successive blocks go down those columns.
template <int Columns>
__global__ void __launch_bounds__(kCutoffThreads)
    add_large_kernel(SmallPart a, SmallPart b, const float* small_product, double* c) {
  const int n = static_cast<int>(a.matrix.rows);
  const int blocks_down = static_cast<int>(divide_up(n, kCutoffThreads));
  const int row = blockIdx.x % blocks_down * kCutoffThreads + threadIdx.x;
  const int first = blockIdx.x / blocks_down * Columns;
  if (row >= n) return;
  const auto column = [&](int j) { return std::min(first + j, n - 1); };

  double sums[Columns] = {};
  for (int word = 0; word < a.marks.words.columns; ++word) {
    const unsigned of_a = a.marks.words(row, word);
    unsigned of_b[Columns];
    unsigned any = of_a;
#pragma unroll
    for (int j = 0; j < Columns; ++j) any |= of_b[j] = b.marks.words(first + j, word);
    if (any == 0) continue;
    Marks::for_each_bit(of_a, word, [&](int k) {
      const double large = a.matrix(row, k);
#pragma unroll
      for (int j = 0; j < Columns; ++j) sums[j] += large * b.matrix(k, column(j));
    });
#pragma unroll
    for (int j = 0; j < Columns; ++j) {
      Marks::for_each_bit(of_b[j], word, [&](int k) {
        if ((of_a >> k % Marks::kBits & 1) == 0)
          sums[j] += a.matrix(row, k) * b.matrix(k, column(j));
      });
    }
  }
#pragma unroll
  for (int j = 0; j < Columns; ++j) {
    const std::int64_t index = row + std::int64_t{first + j} * n;
    if (first + j < n) c[index] = small_product[index] + sums[j];
  }
}

class CutoffProduct {
 public:
  CutoffProduct(std::int64_t n, double threshold) : n_(n), threshold_(threshold) {}

  void operator()(MatrixView<double> a, MatrixView<double> b, MatrixView<double> c) const {
    marks_.clear();
    const SmallPart of_a{a, threshold_, {{marks_.data(), n_, words_}}, true};
    const SmallPart of_b{b, threshold_, {{marks_.data() + n_ * words_, padded_, words_}}, false};
    gpu::fill(small_a_, of_a);
    gpu::fill(small_b_, of_b);
    gpu::blas<float>().multiply(1, {small_a_.data(), n_, n_}, {small_b_.data(), n_, n_}, 0,
                                {small_c_.data(), n_, n_});
    gpu::launch(add_large_kernel<kColumns>,
                {divide_up(n_, kCutoffThreads) * divide_up(n_, kColumns), kCutoffThreads}, of_a,
                of_b, small_c_.data(), c.data);
  }

 private:
  static constexpr int kColumns = 8;

  std::int64_t n_;
  double threshold_;
  std::int64_t padded_ = divide_up(n_, kColumns) * kColumns;
  std::int64_t words_ = divide_up(n_, Marks::kBits);
  gpu::Buffer<unsigned> marks_{(n_ + padded_) * words_};
  gpu::Buffer<float> small_a_{n_ * n_};
  gpu::Buffer<float> small_b_{n_ * n_};
  gpu::Buffer<float> small_c_{n_ * n_};
};

}  // namespace gpubench
