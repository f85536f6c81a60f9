#include "benches/workloads/batched_gemm/operands.cuh"

#include <limits>

#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"

namespace gpubench {
namespace {

/// A thread of the check takes a few elements of one row, so that it loads A once for them all.
constexpr int kCheckColumns = 8;
constexpr int kCheckTerms = 4096;

/// Computes C -= A B with plain sums, independently of the tiled kernels that it checks.
__global__ void subtract_product_kernel(DeviceBatch batch, const std::int64_t* starts) {
  for (auto i = gpu::thread_index(); i < starts[batch.count]; i += gpu::thread_count()) {
    const auto [a, b, c] = batch.piece(i, {1, kCheckColumns, kCheckTerms}, starts);
    double sums[kCheckColumns] = {};
    for (int term = 0; term < a.columns; ++term) {
      const double left = a(0, term);
#pragma unroll
      for (int j = 0; j < kCheckColumns; ++j) {
        if (j < c.columns) sums[j] += left * b(term, j);
      }
    }
#pragma unroll
    for (int j = 0; j < kCheckColumns; ++j) {
      if (j < c.columns) atomicAdd(&c(0, j), -sums[j]);
    }
  }
}

/// Each of k additions rounds by half an epsilon of the sum so far, in the product and in the
/// check. That sum is at most k, and since its terms are random it stays far under 8 sqrt(k).
struct WithinRounding {
  DeviceBatch batch;
  const std::int64_t* element_starts;

  __device__ gpu::Near operator()(std::int64_t element) const {
    const double k = batch.shapes[owner_of(element, element_starts, batch.count)].k;
    return {0, std::numeric_limits<double>::epsilon() * k * fmin(k, 8 * sqrt(k))};
  }
};

Elements elements_of(const std::vector<Shape>& shapes) {
  Elements elements;
  for (const Shape shape : shapes) elements.add(shape);
  return elements;
}

}  // namespace

Operands::Operands(const std::vector<Shape>& shapes, std::uint64_t seed)
    : shapes_(shapes), seed_(seed), elements_(elements_of(shapes)) {
  fill_inputs();
}

void Operands::fill_inputs() const {
  gpu::fill(a_, RandomReals<double>{{seed_, 0}});
  gpu::fill(b_, RandomReals<double>{{seed_, 1}});
}

std::vector<double*> Operands::pointers() const {
  const std::size_t count = shapes_.size();
  std::vector<double*> pointers(3 * count);
  Elements start;
  for (std::size_t i = 0; i < count; ++i) {
    pointers[i] = a_.data() + start.a;
    pointers[i + count] = b_.data() + start.b;
    pointers[i + 2 * count] = c_.data() + start.c;
    start.add(shapes_[i]);
  }
  return pointers;
}

Check Operands::check() const {
  constexpr int kThreads = 256;
  constexpr std::int64_t kMostBlocks = 1 << 20;
  // Regenerate the inputs, in case the kernel under test overwrote them.
  fill_inputs();
  const gpu::Buffer shapes(shapes_);
  const DeviceBatch batch = on_device(shapes.data());
  const std::vector<std::int64_t> starts = piece_starts(shapes_, {1, kCheckColumns, kCheckTerms});
  const gpu::Buffer device_starts(starts);
  gpu::launch(subtract_product_kernel,
              {std::min(divide_up(starts.back(), kThreads), kMostBlocks), kThreads}, batch,
              device_starts.data());
  const gpu::Buffer element_starts(piece_starts(shapes_, whole_tile(1)));
  return gpu::check_equal("every element of every product, less the plain sum of its terms", c_,
                          WithinRounding{batch, element_starts.data()});
}

}  // namespace gpubench
