#include <cmath>
#include <cstring>
#include <vector>

#include "benches/compute/kernels.hpp"
#include "benches/compute/number_format.hpp"
#include "common/gpu/arithmetic.cuh"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"

namespace gpubench {
namespace {

using Word = std::uint32_t;

/// Inputs repeat every 32 threads, which keeps the host's reference computation short.
constexpr int kDistinctThreads = 32;
constexpr int kUnrolledSteps = 128;

template <Arithmetic Type>
struct Chains {
  static constexpr int kPairs = fma_chains_per_thread(Type) / 2;
  gpu::Pair<Type> pair[kPairs];
};

// Each dependency chain is x = x * x + c, with c near -1.8. This map is chaotic: it neither
// overflows nor converges, so the result depends on every step. It also reads few registers, which
// matters because register ports would limit fp16 to 60% of peak. Integers would converge, so they
// use x = x * c + c. fp32 needs every issue slot, so the loop is unrolled far.
template <Arithmetic Type>
__global__ void __launch_bounds__(kFmaThreads)
    fma_kernel(const Chains<Type>* starts, gpu::Pair<Type> c, Word* tallies, int steps,
               int repeats) {
  if constexpr (gpu::kHasFma<Type>) {
    constexpr int kPairs = Chains<Type>::kPairs;
    const Chains<Type> start = starts[threadIdx.x % kDistinctThreads];
    Word tally = 0;
#pragma unroll 1
    for (int repeat = 0; repeat < repeats; ++repeat) {
      Chains<Type> x = start;
      for (auto& pair : x.pair) {
        for (Word& word : pair.word) word = gpu::opaque(word);
      }
#pragma unroll 1
      for (int done = 0; done < steps; done += kUnrolledSteps) {
#pragma unroll
        for (int k = 0; k < kUnrolledSteps * kPairs; ++k) {
          const int i = k % kPairs;
          x.pair[i] = gpu::fma<Type>(x.pair[i], Type == Arithmetic::int32 ? c : x.pair[i], c);
        }
      }
      tally += gpu::sum_of_words(x);
    }
    tallies[gpu::thread_index()] = tally;
  }
}

template <Arithmetic Type>
__global__ void availability_kernel(int* available) {
  *available = gpu::kHasFma<Type> ? 1 : 0;
}

/// The inputs and expected results, packed into words as the GPU stores them.
struct Problem {
  std::vector<Word> constants;
  std::vector<Word> starts;
  std::vector<Word> ends;
  bool detects_lost_steps = false;
};

template <class T, class Step, class Pack>
Problem solve(const std::vector<T>& constants, std::vector<T> values, Step step, Pack pack) {
  Problem problem{.constants = pack(constants), .starts = pack(values)};
  const auto advance = [&](int steps) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (int done = 0; done < steps; ++done) values[i] = step(values[i], constants[i % 2]);
    }
    return pack(values);
  };
  const std::vector<Word> one_loop_short = advance(kFmaStepsPerRepeat - kUnrolledSteps);
  problem.ends = advance(kUnrolledSteps);
  problem.detects_lost_steps = problem.ends != one_loop_short;
  return problem;
}

Problem make_problem(Arithmetic type, std::uint64_t seed) {
  const int count = kDistinctThreads * fma_chains_per_thread(type);
  const RandomWords random(seed, 0);
  if (type == Arithmetic::int32) {
    std::vector<Word> words(count);
    for (int i = 0; i < count; ++i) words[i] = random(i);
    // With c = 1 modulo 4, the chain passes through every word before it repeats.
    return solve(
        {random(-1) << 2 | 1U, random(-2) << 2 | 1U}, words,
        [](Word x, Word c) { return x * c + c; }, [](const auto& values) { return values; });
  }
  // A 16-bit chain falls into a short cycle. Retry if the constants' cycle would hide lost steps.
  const NumberFormat format = NumberFormat::of(type);
  Problem problem;
  for (int attempt = 1; !problem.detects_lost_steps; ++attempt) {
    std::vector<double> constants = format.random_values(RandomWords(seed, attempt), 2);
    for (double& c : constants) c = format.round(-1.8 - std::abs(c) / 8);
    problem = solve(
        constants, format.random_values(random, count),
        [&](double x, double c) { return format.fma(x, x, c); },
        [&](const auto& values) { return format.pack(values); });
  }
  return problem;
}

template <Arithmetic Type>
Outcome time_fma(Harness& harness, std::int64_t blocks) {
  const gpu::Buffer<int> available(1);
  gpu::launch(availability_kernel<Type>, {}, available.data());
  if (available.download().front() == 0)
    throw CannotRun("this GPU has no multiply-add for " + name_of(Type));

  const Problem problem = make_problem(Type, harness.seed());
  gpu::Pair<Type> constants{};
  std::memcpy(&constants, problem.constants.data(), sizeof(constants));
  const gpu::Buffer starts(problem.starts);
  const gpu::Buffer<Word> tallies(blocks * kFmaThreads);

  const Timing timing = harness.measure(
      [&](StreamRef stream, std::int64_t repeats) {
        gpu::launch(fma_kernel<Type>, {blocks, kFmaThreads, 0, stream},
                    reinterpret_cast<const Chains<Type>*>(starts.data()), constants, tallies.data(),
                    kFmaStepsPerRepeat, static_cast<int>(repeats));
      },
      kComputePace, {.poison = [&] { gpu::fill(tallies, RandomWords(harness.seed(), 2)); }});

  std::vector<Word> sums(kDistinctThreads);
  for (std::size_t i = 0; i < problem.ends.size(); ++i) {
    sums[i * kDistinctThreads / problem.ends.size()] +=
        static_cast<Word>(timing.repeats) * problem.ends[i];
  }
  const gpu::Buffer expected(sums);
  return {timing, gpu::check_equal("the bits of each thread's results, summed over all repeats",
                                   tallies, gpu::Repeating(expected))};
}

}  // namespace

Outcome run_fma(Harness& harness, Arithmetic type, std::int64_t blocks) {
  using enum Arithmetic;
  return gpu::with_constant<fp16, bf16, fp32, fp64, int32>(
      type, [&](auto chosen) { return time_fma<decltype(chosen)::value>(harness, blocks); });
}

}  // namespace gpubench
