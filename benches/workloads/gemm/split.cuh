// An fp32 product on the tensor cores. Each operand is a tf32 number and a small rest:
//   A B = high(A) high(B) + rest(A) B + A rest(B),  but for the product of the rests.
// The last two terms are 2^-11 of the first, so bf16 is precise enough for them. Both types have
// fp32's range, so nothing is scaled.
#pragma once

#include <algorithm>

#include "common/base/rounding.hpp"
#include "common/gpu/buffer.hpp"
#include "common/gpu/launch.cuh"
#include "common/gpu/primitives.cuh"
#include "common/gpu/stream.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {

using Bf16 = std::uint16_t;

/// Rounds to the nearest float whose low `Dropped` bits are zero, and returns its bits.
template <int Dropped>
__device__ std::uint32_t rounded_bits(float value) {
  return (gpu::bit_cast<std::uint32_t>(value) + (1U << (Dropped - 1))) >> Dropped << Dropped;
}

/// Each block splits one column into its tf32 part, a bf16 copy and a bf16 remainder.
template <int Threads>
__global__ void __launch_bounds__(Threads)
    split_kernel(MatrixView<float> whole, MatrixView<float> high, MatrixView<Bf16> bf16_copy,
                 MatrixView<Bf16> rest) {
  constexpr int kInFlight = 8;
  for (int first = threadIdx.x; first < whole.rows; first += kInFlight * Threads) {
    float values[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i)
      values[i] = first + i * Threads < whole.rows ? whole(first + i * Threads, blockIdx.x) : 0;
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const int row = first + i * Threads;
      if (row >= whole.rows) break;
      const auto upper = gpu::bit_cast<float>(rounded_bits<13>(values[i]));
      high(row, blockIdx.x) = upper;
      bf16_copy(row, blockIdx.x) = rounded_bits<16>(values[i]) >> 16;
      rest(row, blockIdx.x) = rounded_bits<16>(values[i] - upper) >> 16;
    }
  }
}

class SplitProduct {
 public:
  explicit SplitProduct(std::int64_t n) : n_(n) {
    for (const auto* const padded : {&high_a_, &high_b_}) padded->clear();
    for (const auto* const padded : {&low_a_, &low_b_}) padded->clear();
    if (side_ != n_) padded_c_.poison();
  }

  /// Tensor cores round their sums towards zero, so the error grows with k. The product is split
  /// into parts of this depth, which are added up outside the tensor cores.
  [[nodiscard]] std::int64_t part() const {
    return std::clamp<std::int64_t>(divide_up(n_, 8 * 64) * 64, 64, 1024);
  }

  void operator()(MatrixView<float> a, MatrixView<float> b, MatrixView<float> c) const {
    constexpr int kThreads = 256;
    const MatrixView<float> high_a{high_a_.data(), side_, side_};
    const MatrixView<float> high_b{high_b_.data(), side_, side_};
    // Concatenated along k, the two correction terms make one product.
    const MatrixView<Bf16> low_a{low_a_.data(), side_, 2 * side_};
    const MatrixView<Bf16> low_b{low_b_.data(), 2 * side_, side_};
    gpu::launch(split_kernel<kThreads>, {n_, kThreads}, a, high_a, low_a,
                low_a.column_block(side_, n_));
    gpu::launch(split_kernel<kThreads>, {n_, kThreads}, b, high_b, low_b.row_block(side_, n_),
                low_b);
    const MatrixView<float> sums =
        side_ == n_ ? c : MatrixView<float>{padded_c_.data(), side_, side_};
    library_.multiply_bf16(low_a, low_b, 0, sums);
    for (std::int64_t k = 0; k < side_; k += part())
      library_.multiply_tf32(high_a.column_block(k, part()), high_b.row_block(k, part()), 1, sums);
    if (side_ != n_) gpu::copy_async(c, sums.block(0, 0, n_, n_));
  }

 private:
  const gpu::SpecialProducts& library_ = gpu::special_products();
  std::int64_t n_;
  std::int64_t side_ = divide_up(n_, 8) * 8;  ///< The tensor cores want aligned columns.
  gpu::Buffer<float> high_a_{side_ * side_};
  gpu::Buffer<float> high_b_{side_ * side_};
  gpu::Buffer<float> padded_c_{side_ == n_ ? 0 : side_ * side_};
  gpu::Buffer<Bf16> low_a_{2 * side_ * side_};
  gpu::Buffer<Bf16> low_b_{2 * side_ * side_};
};

}  // namespace gpubench
