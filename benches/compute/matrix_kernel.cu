#include <cmath>
#include <vector>

#include "benches/compute/kernels.hpp"
#include "benches/compute/number_format.hpp"
#include "common/gpu/arithmetic.cuh"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"

namespace gpubench {
namespace {

using Word = std::uint32_t;

/// A block has four warpgroups, so that some multiply while one sums its results.
constexpr int kThreads = 512;

/// A repeat is short enough that one lost step exceeds the rounding tolerance. fp8 gets fewer steps
/// because it accumulates with less precision.
constexpr int steps_per_repeat(Arithmetic type) {
  return type == Arithmetic::tensor_fp8 ? 16 : 128;
}

/// The relative error of one addition. Tensor cores truncate; Hopper's keep 13 bits for fp8.
constexpr double addition_error(Arithmetic type) {
  if (type == Arithmetic::tensor_fp8) return 0x1p-13;
  return type == Arithmetic::tensor_fp64 ? 0x1p-52 : 0x1p-22;
}

template <Arithmetic Type>
__global__ void shape_kernel(gpu::MatrixShape* shape) {
  constexpr gpu::MatrixShape kShape = gpu::MatrixUnit<Type>::shape();
  *shape = kShape;
}

template <Arithmetic Type>
__global__ void __launch_bounds__(kThreads)
    matrix_kernel(const Word* a, const Word* b, gpu::Accumulator<Type>* products, Word* tallies,
                  Word* last_sums, int steps, int repeats) {
  using Unit = gpu::MatrixUnit<Type>;
  constexpr gpu::MatrixShape kShape = Unit::shape();
  if constexpr (kShape.threads > 0) {
    constexpr int kCount = kShape.m * kShape.n / kShape.threads;
    const Unit unit(a, b);
    gpu::Accumulator<Type> accumulators[kCount]{};
    Word tally = 0;
    Word sum = 0;
#pragma unroll 1
    for (int repeat = 0; repeat < repeats; ++repeat) {
      // The zero is hidden from the optimiser, which would otherwise compute only one repeat.
      const auto zero = static_cast<gpu::Accumulator<Type>>(gpu::opaque(0));
      for (auto& value : accumulators) value = zero;
      unit.multiply(accumulators, steps);
      sum = 0;
      for (const auto value : accumulators) {
        sum += gpu::sum_of_words(value);
      }
      tally += sum;
    }
    tallies[gpu::thread_index()] = tally;
    last_sums[gpu::thread_index()] = sum;
    auto* const product = products + gpu::thread_index() / kShape.threads * kShape.m * kShape.n;
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      const auto [row, column] = Unit::place(i);
      product[row * kShape.n + column] = accumulators[i];
    }
  }
}

std::vector<gpu::Near> expected_product(const gpu::MatrixShape& shape, const std::vector<double>& a,
                                        const std::vector<double>& b, int steps, double error) {
  std::vector<gpu::Near> product;
  for (int row = 0; row < shape.m; ++row) {
    for (int column = 0; column < shape.n; ++column) {
      double dot = 0;
      double magnitude = 0;
      for (int k = 0; k < shape.k; ++k) {
        const double term = a[row * shape.k + k] * b[column * shape.k + k];
        dot += term;
        magnitude += std::abs(term);
      }
      // Step s makes k + 1 additions, to sums of at most s x |dot| + magnitude.
      product.push_back(
          {steps * dot, (shape.k + 1) * error * steps * (steps / 2.0 * std::abs(dot) + magnitude)});
    }
  }
  return product;
}

struct EveryRepeatAlike {
  const Word* last_sums;
  Word repeats;

  __device__ Word operator()(std::int64_t thread) const { return repeats * last_sums[thread]; }
};

template <Arithmetic Type>
Outcome time_matrix(Harness& harness, std::int64_t blocks) {
  constexpr int kSteps = steps_per_repeat(Type);
  const gpu::Buffer<gpu::MatrixShape> device_shape(1);
  gpu::launch(shape_kernel<Type>, {}, device_shape.data());
  const gpu::MatrixShape shape = device_shape.download().front();
  if (shape.threads == 0)
    throw CannotRun("this build has no " + name_of(Type) + " instruction for this GPU");

  NumberFormat format = NumberFormat::of(Type);
  format.bias += shape.extra_bias;
  const auto a =
      format.random_values(RandomWords(harness.seed(), 0), std::int64_t{shape.m} * shape.k);
  const auto b =
      format.random_values(RandomWords(harness.seed(), 1), std::int64_t{shape.n} * shape.k);
  const gpu::Buffer device_a(format.pack(a));
  const gpu::Buffer device_b(format.pack(b));
  const gpu::Buffer<gpu::Accumulator<Type>> products(blocks * kThreads / shape.threads * shape.m *
                                                     shape.n);
  const gpu::Buffer<Word> tallies(blocks * kThreads);
  const gpu::Buffer<Word> last_sums(blocks * kThreads);
  const auto poison = [&] {
    products.poison();
    gpu::fill(tallies, RandomWords(harness.seed(), 2));
  };

  const Timing timing = harness.measure(
      [&](StreamRef stream, std::int64_t repeats) {
        gpu::launch(matrix_kernel<Type>, {blocks, kThreads, 0, stream}, device_a.data(),
                    device_b.data(), products.data(), tallies.data(), last_sums.data(), kSteps,
                    static_cast<int>(repeats));
      },
      kComputePace, {.poison = poison});

  const gpu::Buffer expected(expected_product(shape, a, b, kSteps, addition_error(Type)));
  Outcome outcome(
      timing,
      gpu::check_equal("each element of the last repeat's products", products,
                       gpu::Repeating(expected)) +
          gpu::check_equal("the same bits in every repeat", tallies,
                           EveryRepeatAlike{last_sums.data(), static_cast<Word>(timing.repeats)}));
  outcome.work = 2.0 * static_cast<double>(products.size()) * shape.k * kSteps;
  outcome.metrics = {{"instruction", shape.instruction}};
  if (shape.has_faster_instruction != 0)
    outcome.warnings.emplace_back(
        "this chip's peak needs a newer instruction than this build uses");
  return outcome;
}

}  // namespace

Outcome run_matrix(Harness& harness, Arithmetic type, std::int64_t blocks) {
  using enum Arithmetic;
  return gpu::with_constant<tensor_fp16, tensor_bf16, tensor_tf32, tensor_fp8, tensor_fp64>(
      type, [&](auto chosen) { return time_matrix<decltype(chosen)::value>(harness, blocks); });
}

}  // namespace gpubench
