#include <vector>

#include "benches/memory/cache/paths.hpp"
#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"

namespace gpubench {
namespace {

/// Repeats cycle through this many start offsets, so that the compiler cannot hoist the loads.
constexpr int kStarts = 3;

/// The table covers the last start offset, one repeat's bytes, and 64 lanes of 16 bytes. That is
/// under 2 KiB, so it fits in the first-level constant cache.
constexpr int kTableWords = (16 * kStarts + kConstantBytesPerRepeat + 16 * 64) / 4;

__constant__ gpu::Words<128> constant_table[kTableWords / 4];

template <bool Divergent, int Bits>
__global__ void __launch_bounds__(kConstantThreads)
    constant_kernel(int repeats, std::uint32_t* sums) {
  const auto* const table = reinterpret_cast<const gpu::Words<Bits>*>(constant_table);
  const int lane = Divergent ? static_cast<int>(threadIdx.x % kLaneGroup) : 0;
  std::uint32_t sum = threadIdx.x;
  int start = 0;
#pragma unroll 1
  for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma unroll
    for (int k = 0; k < 8 * kConstantBytesPerRepeat / Bits; ++k) {
      const gpu::Words<Bits> value = table[start + lane + k];
      for (const std::uint32_t word : value.word) sum += word;
    }
    start = start + 1 == kStarts ? 0 : start + 1;
  }
  sums[gpu::thread_index()] = sum;
}

std::vector<std::uint32_t> expected_sums(const std::vector<std::uint32_t>& table, bool divergent,
                                         int words, std::int64_t repeats) {
  std::vector<std::uint32_t> sums(kConstantThreads);
  for (int thread = 0; thread < kConstantThreads; ++thread) {
    sums[thread] = thread;
    for (int start = 0; start < kStarts; ++start) {
      const auto visits = static_cast<std::uint32_t>((repeats + kStarts - 1 - start) / kStarts);
      const int first = (start + (divergent ? thread % kLaneGroup : 0)) * words;
      for (int i = 0; i < kConstantBytesPerRepeat / 4; ++i)
        sums[thread] += visits * table[first + i];
    }
  }
  return sums;
}

}  // namespace

Outcome run_constant(Harness& harness, bool divergent, int bits, std::int64_t blocks) {
  const RandomWords random(harness.seed(), 0);
  std::vector<std::uint32_t> table(kTableWords);
  for (int i = 0; i < kTableWords; ++i) table[i] = random(i);
  gpu::require(GPU_API(MemcpyToSymbol)(static_cast<const void*>(constant_table), table.data(),
                                       sizeof(constant_table), 0, GPU_API(MemcpyHostToDevice)),
               "filling constant memory");
  const gpu::Buffer<std::uint32_t> sums(blocks * kConstantThreads);

  const auto kernel = gpu::with_width(bits, [&](auto width) {
    return divergent ? constant_kernel<true, decltype(width)::value>
                     : constant_kernel<false, decltype(width)::value>;
  });
  const Timing timing = harness.measure(
      [&](StreamRef stream, std::int64_t repeats) {
        gpu::launch(kernel, {blocks, kConstantThreads, 0, stream}, static_cast<int>(repeats),
                    sums.data());
      },
      {}, {.poison = [&] { gpu::fill(sums, RandomWords(harness.seed(), 1)); }});
  const gpu::Buffer expected(expected_sums(table, divergent, bits / 32, timing.repeats));
  return {timing, gpu::check_equal("each thread's sum of all that it loaded", sums,
                                   gpu::Repeating(expected))};
}

}  // namespace gpubench
