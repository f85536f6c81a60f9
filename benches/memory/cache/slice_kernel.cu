#include "benches/memory/cache/paths.hpp"
#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"
#include "common/gpu/texture.cuh"

namespace gpubench {
namespace {

constexpr int kWordsPerStep = kBytesPerStep / 4;

/// Returns the index of a thread's first element. Its accesses in a step are kLaneGroup apart.
template <int Bits>
__device__ std::int64_t first_element(Slices slices, std::int64_t block, std::int64_t thread) {
  constexpr int kAccesses = 8 * kBytesPerStep / Bits;
  return (block * slices.steps * slices.threads + thread / kLaneGroup * kLaneGroup) * kAccesses +
         thread % kLaneGroup;
}

template <CacheMode Mode, int Bits>
struct Path {
  gpu::Words<Bits>* data;
  gpu::Texture<Bits>::Reader texture;
  int first_texel = 0;

  __device__ void advance(std::int64_t elements) {
    data = gpu::keep_in_registers(data + elements);
    first_texel += static_cast<int>(elements);
  }

  __device__ gpu::Words<Bits> load(int start, int offset) const {
    if constexpr (Mode == CacheMode::texture) {
      return texture(first_texel + start + offset);
    } else if constexpr (Mode == CacheMode::read_l2 && gpu::kCanBypassL1) {
      return gpu::load_bypassing_l1(data + start + offset);
    } else {
      return (data + start)[offset];
    }
  }
};

// The offset wraps at a run-time bound, so the compiler cannot reuse a load in the next pass. Read
// modes output the sum of all loaded words. Write mode stores words that change with each step.
template <CacheMode Mode, int Bits, bool Lockstep>
__global__ void __launch_bounds__(1024)
    slice_kernel(Path<Mode, Bits> path, Slices slices, int steps_in_all, RandomWords random,
                 std::uint32_t* sums) {
  constexpr int kAccesses = 8 * kBytesPerStep / Bits;
  constexpr int kWords = Bits / 32;
  const std::int64_t first = first_element<Bits>(slices, blockIdx.x, threadIdx.x);
  const auto stride = static_cast<int>(slices.threads * kAccesses);
  const auto end = static_cast<int>(slices.steps * stride);
  path.advance(first);

  gpu::Words<Bits> values[kAccesses];
  if constexpr (Mode == CacheMode::write) {
    for (int k = 0; k < kAccesses; ++k) {
      for (int w = 0; w < kWords; ++w)
        values[k].word[w] = random((first + k * kLaneGroup) * kWords + w);
    }
  }
  const std::uint32_t growth = random(-1) | 1U;
  std::uint32_t sum = 0;
  int start = 0;
#pragma unroll 1
  for (int done = 0; done < steps_in_all; ++done) {
#pragma unroll
    for (int k = 0; k < kAccesses; ++k) {
      if constexpr (Mode == CacheMode::write) {
        for (std::uint32_t& word : values[k].word) word = gpu::opaque(word + growth);
        (path.data + start)[k * kLaneGroup] = values[k];
      } else {
        values[k] = path.load(start, k * kLaneGroup);
      }
    }
    if constexpr (Mode != CacheMode::write) sum += gpu::sum_of_words(values);
    start += stride;
    if (start >= end) {
      start = 0;
      if constexpr (Lockstep) __syncthreads();
    }
  }
  if constexpr (Mode != CacheMode::write) sums[gpu::thread_index()] = sum;
}

template <int Bits>
struct ExpectedSum {
  Slices slices;
  RandomWords random;
  std::uint32_t repeats;

  __device__ std::uint32_t operator()(std::int64_t thread) const {
    constexpr int kWords = Bits / 32;
    const std::int64_t first =
        kWords * first_element<Bits>(slices, thread / slices.threads, thread % slices.threads);
    std::uint32_t sum = 0;
    for (std::int64_t step = 0; step < slices.steps; ++step) {
      for (int w = 0; w < kWordsPerStep; ++w) {
        sum += random(first + step * slices.threads * kWordsPerStep +
                      w / kWords * kWords * kLaneGroup + w % kWords);
      }
    }
    return repeats * sum;
  }
};

struct ExpectedWord {
  Slices slices;
  RandomWords random;
  std::int64_t repeats;

  __device__ std::uint32_t operator()(std::int64_t index) const {
    const std::int64_t step_words = slices.threads * kWordsPerStep;
    const std::int64_t step = index / step_words % slices.steps;
    const auto steps_so_far = static_cast<std::uint32_t>((repeats - 1) * slices.steps + step + 1);
    return random(index - step * step_words) + steps_so_far * (random(-1) | 1U);
  }
};

template <CacheMode Mode, int Bits>
Outcome time_slices(Harness& harness, const Slices& slices) {
  const RandomWords random(harness.seed(), 0);
  const RandomWords poison(harness.seed(), 1);
  const gpu::Buffer<std::uint32_t> data(slices.bytes() / 4);
  const gpu::Buffer<std::uint32_t> sums(slices.blocks * slices.threads);
  if (Mode != CacheMode::write) gpu::fill(data, random);

  Path<Mode, Bits> path{reinterpret_cast<gpu::Words<Bits>*>(data.data())};
  std::optional<gpu::Texture<Bits>> texture;
  if (Mode == CacheMode::texture)
    path.texture = texture.emplace(data.data(), data.bytes()).reader();

  const auto kernel =
      slices.lockstep ? slice_kernel<Mode, Bits, true> : slice_kernel<Mode, Bits, false>;
  const Timing timing = harness.measure(
      [&](StreamRef stream, std::int64_t repeats) {
        gpu::launch(kernel, {slices.blocks, slices.threads, 0, stream}, path, slices,
                    static_cast<int>(repeats * slices.steps), random, sums.data());
      },
      {.sample_seconds = 4e-3, .most_samples = 10},
      {.poison = [&] { gpu::fill(Mode == CacheMode::write ? data : sums, poison); }});
  if constexpr (Mode == CacheMode::write) {
    return {timing, gpu::check_equal("each word of each slice", data,
                                     ExpectedWord{slices, random, timing.repeats})};
  } else {
    const ExpectedSum<Bits> expected{slices, random, static_cast<std::uint32_t>(timing.repeats)};
    return {timing, gpu::check_equal("each thread's sum of all that it loaded", sums, expected)};
  }
}

}  // namespace

Outcome run_slices(Harness& harness, CacheMode mode, int bits, const Slices& slices) {
  using enum CacheMode;
  if (mode == read_l2 && !gpu::kCanBypassL1)
    throw CannotRun("this GPU has no load that skips L1 alone; `read` shows its L2");
  if (mode == texture && !gpu::has_textures(gpu::current_device()))
    throw CannotRun("this GPU has no texture units");
  return gpu::with_constant<read, read_l2, write, texture>(mode, [&](auto chosen) {
    return gpu::with_width(bits, [&](auto width) {
      return time_slices<decltype(chosen)::value, decltype(width)::value>(harness, slices);
    });
  });
}

}  // namespace gpubench
