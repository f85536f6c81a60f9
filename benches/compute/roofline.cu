// Throughput against arithmetic intensity. A kernel reads an array from DRAM, and makes as many
// multiply-adds on each number as the intensity asks for. Only those and the bytes read count.
#include <algorithm>
#include <array>
#include <cmath>

#include "benches/compute/kernels.hpp"
#include "benches/list.hpp"
#include "common/base/random.hpp"
#include "common/device/memory_budget.hpp"
#include "common/gpu/arithmetic.cuh"
#include "common/gpu/arrays.cuh"
#include "common/gpu/grid_sum.cuh"
#include "common/measure/roofline.hpp"

namespace gpubench {
namespace {

constexpr int kThreads = 256;
constexpr int kLoadsAtOnce = 8;

struct Sweep {
  int steps;  ///< Multiply-adds on each number.
  int loads;  ///< Loads by each thread.

  /// Short blocks get the most DRAM bandwidth. Compute-bound rows use longer blocks, which spend
  /// fewer issue slots on start-up and on the checksum.
  static Sweep of(std::int64_t steps) {
    return {static_cast<int>(steps), (steps < 64 ? 1 : 4) * kLoadsAtOnce};
  }
  [[nodiscard]] std::int64_t bytes_per_block() const { return std::int64_t{16} * kThreads * loads; }
};

template <Arithmetic Type>
using Real = std::conditional_t<Type == Arithmetic::fp32, float, double>;

/// Generates random numbers from 0 to 1.
template <class T>
struct RandomFractions {
  RandomWords random;

  __device__ T operator()(std::int64_t index) const {
    return static_cast<T>(random(index)) * static_cast<T>(0x1p-32);
  }
};

// Each step is x = x * x + c, which with c near -1.8 neither overflows nor converges.
template <Arithmetic Type>
__global__ void __launch_bounds__(kThreads)
    roofline_kernel(const gpu::Words<128>* __restrict__ array, Real<Type> c, Sweep sweep,
                    gpu::GridSum::Adder add_to_total) {
  using Pair = gpu::Pair<Type>;
  struct Pairs {
    Pair pair[16 / sizeof(Pair)];
  };
  const auto constant = gpu::bit_cast<Pair>(std::array<Real<Type>, 2>{c, c});

  const auto* next = array + std::int64_t{blockIdx.x} * sweep.loads * kThreads + threadIdx.x;
  std::uint32_t sum = 0;
#pragma unroll 1
  for (int done = 0; done < sweep.loads; done += kLoadsAtOnce) {
    Pairs x[kLoadsAtOnce];
    for (Pairs& pairs : x) {
      const gpu::Words<128> loaded = *next;
      pairs = gpu::bit_cast<Pairs>(loaded);
      next += kThreads;
    }
#pragma unroll 16
    for (int step = 0; step < sweep.steps; ++step) {
      for (Pairs& pairs : x) {
        for (Pair& pair : pairs.pair) pair = gpu::fma<Type>(pair, pair, constant);
      }
    }
    sum += gpu::sum_of_words(x);
  }
  add_to_total(sum);
}

/// Computes one thread's expected checksum with scalar code that reads no memory.
template <class T>
struct ExpectedSum {
  RandomFractions<T> values;
  T c;
  Sweep sweep;

  __device__ std::uint32_t operator()(std::int64_t thread) const {
    constexpr int kPerLoad = 16 / sizeof(T);
    std::uint32_t sum = 0;
    for (int k = 0; k < sweep.loads; ++k) {
      const std::int64_t load =
          (thread / kThreads * sweep.loads + k) * kThreads + thread % kThreads;
      for (int i = 0; i < kPerLoad; ++i) {
        T x = values(load * kPerLoad + i);
        for (int step = 0; step < sweep.steps; ++step) x = fma(x, x, c);
        sum += gpu::sum_of_words(x);
      }
    }
    return sum;
  }
};

template <Arithmetic Type>
Outcome run(Harness& harness, std::int64_t bytes, Sweep sweep) {
  using T = Real<Type>;
  const RandomFractions<T> values{RandomWords(harness.seed(), 0)};
  const gpu::Buffer<T> array(bytes / sizeof(T));
  gpu::fill(array, values);
  const auto c = static_cast<T>(-1.8 - std::ldexp(RandomWords(harness.seed(), 1)(0), -35));
  const std::int64_t blocks = bytes / sweep.bytes_per_block();
  const gpu::GridSum sum;

  const Timing timing = harness.measure(
      each_repeat([&](StreamRef stream) {
        gpu::launch(roofline_kernel<Type>, {blocks, kThreads, 0, stream},
                    reinterpret_cast<const gpu::Words<128>*>(array.data()), c, sweep, sum.adder());
      }),
      {.most_samples = 10});
  const gpu::Sum expected =
      timing.total_repeats * gpu::sum(blocks * kThreads, ExpectedSum<T>{values, c, sweep});
  Outcome outcome(
      timing, check_one("the bits of all results of all launches, summed", expected, sum.total()));
  if (timing.seconds)
    outcome.metrics.set("bytes_per_second", static_cast<double>(bytes) / timing.seconds->median);
  return outcome;
}

std::vector<Value> default_intensities(const Device& device, const Fields& earlier) {
  const double ridge_point = expected_flops(device, earlier.choice<Arithmetic>("type")) /
                             dram_limit(device).at(std::nullopt).value.value_or(1e11);
  std::vector<Value> intensities;
  for (std::int64_t intensity = 1;
       static_cast<double>(intensity) <= std::max(16 * ridge_point, 16.0); intensity *= 2)
    intensities.emplace_back(intensity);
  return intensities;
}

Case plan(const Device& device, const Fields& params) {
  constexpr double kLongestKernelSeconds = 4e-3;
  const auto type = params.choice<Arithmetic>("type");
  const std::int64_t intensity = params.integer("intensity");
  const auto flops_per_byte = static_cast<double>(intensity);
  const Sweep sweep = Sweep::of(intensity * gpu::storage_bits(type) / 8 / 2);
  const std::int64_t block_bytes = sweep.bytes_per_block();
  // A strongly compute-bound row uses a smaller array to save time. It may then fit in the cache,
  // which no longer affects the result.
  const auto affordable = static_cast<std::int64_t>(kLongestKernelSeconds *
                                                    expected_flops(device, type) / flops_per_byte);
  const std::int64_t bytes =
      std::min(std::max(affordable / block_bytes, 2 * device.sms()) * block_bytes,
               dram_array_bytes(device, 1));

  const auto moved = static_cast<double>(bytes);
  Case result =
      on_roofline(device, type, flops_per_byte * moved, moved, {"DRAM", dram_limit(device)});
  result.claim = {counter_of_type(type)};
  result.metrics.update({{"bytes_per_second", Null()}, {"working_set_bytes", bytes}});
  result.run = [=](Harness& harness) {
    return (type == Arithmetic::fp32 ? run<Arithmetic::fp32> : run<Arithmetic::fp64>)(harness,
                                                                                      bytes, sweep);
  };
  result.variability = kPowerVariability;
  return result;
}

Description description() {
  return {.metrics = {{"bound", "bound"}, {"bytes_per_second", "GB/s", Notation::giga}},
          .plot = Plot{.title = "Roofline",
                       .x = {"intensity"},
                       .x_label = "FLOP for each byte",
                       .y_scale = Plot::Scale::log,
                       .curves = {"type"},
                       .guide = Plot::Guide::roofline}};
}

}  // namespace

Benchmark roofline_benchmark() {
  return {.name = "roofline",
          .summary = "Throughput against arithmetic intensity, beside the roofline",
          .axes = {{.name = "type", .help = "The operand type", .choices = {"fp32", "fp64"}},
                   {.name = "intensity",
                    .help = "FLOP for each byte read",
                    .kind = Axis::Kind::count,
                    .most = 4096,
                    .defaults = "from 1 to well past the knee",
                    .sweep = default_intensities}},
          .plan = plan,
          .description = description()};
}

}  // namespace gpubench
