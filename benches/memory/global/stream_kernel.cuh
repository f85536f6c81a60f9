// The kernel for stream.hpp, and the code that times it. `Memory` is a template parameter so that
// tests can inject dropped or misplaced accesses.
#pragma once

#include <algorithm>
#include <vector>

#include "benches/memory/global/stream.hpp"
#include "common/base/random.hpp"
#include "common/base/rounding.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/grid_sum.cuh"

namespace gpubench {

struct GlobalMemory {
  template <class Element>
  __device__ static Element load(const Element* array, std::int64_t index) {
    return array[index];
  }
  template <class Element>
  __device__ static void store(Element* array, std::int64_t index, Element value) {
    array[index] = value;
  }
};

/// A thread's accesses are this many elements apart. It equals the smallest block size, and is a
/// constant so that offsets fit in the instruction's immediate field.
inline constexpr int kAccessPitch = 128;

/// Guard words after the output detect stores out of bounds. They cover the largest block's tile.
inline constexpr std::int64_t kGuardWords = 16384;

/// Defines a mode's arithmetic, its inputs and its expected output.
template <StreamMode Mode>
struct StreamData {
  RandomWords a;
  RandomWords b;
  RandomWords poison;
  std::uint32_t scalar;
  std::int64_t words;

  StreamData(std::uint64_t seed, std::int64_t words)
      : a(seed, 0), b(seed, 1), poison(seed, 2), scalar(poison(-1) | 3U), words(words) {}

  __device__ std::uint32_t combine(std::uint32_t x, std::uint32_t y) const {
    switch (Mode) {
      case StreamMode::scale: return scalar * x;
      case StreamMode::add: return x + y;
      case StreamMode::triad: return x + scalar * y;
      case StreamMode::dot: return x * y;
      default: return x;
    }
  }

  /// The expected result at a word's index, computed without touching memory.
  __device__ std::uint32_t operator()(std::int64_t index) const {
    return index < words ? combine(a(index), b(index)) : poison(index);
  }
};

// Each block takes one contiguous tile and exits. The hardware hands out blocks in order, so the
// whole GPU works on one narrow window of each array, which DRAM serves best: resident blocks in a
// grid-stride loop drift apart and lose 3 to 6%. No two blocks share an address.
template <StreamMode Mode, int Bits, int BytesPerThread, class Memory>
__global__ void __launch_bounds__(1024)
    stream_kernel(const gpu::Words<Bits>* __restrict__ a, const gpu::Words<Bits>* __restrict__ b,
                  gpu::Words<Bits>* __restrict__ c, gpu::GridSum::Adder add_to_total,
                  StreamData<Mode> data, std::int64_t begin, std::int64_t end) {
  using Element = gpu::Words<Bits>;
  constexpr int kAccesses = BytesPerThread / sizeof(Element);
  const std::int64_t thread = gpu::thread_index();
  const std::int64_t first =
      begin + thread / kAccessPitch * kAccessPitch * kAccesses + thread % kAccessPitch;
  const auto left = static_cast<int>(end - first);

  // The loads come first, so that several are in flight at once.
  Element x[kAccesses]{};
  Element y[kAccesses]{};
#pragma unroll
  for (int k = 0; k < kAccesses; ++k) {
    const int offset = k * kAccessPitch;
    if (reads_a(Mode) && offset < left) x[k] = Memory::load(a, first + offset);
    if (reads_b(Mode) && offset < left) y[k] = Memory::load(b, first + offset);
  }

  gpu::Sum sum = 0;
#pragma unroll
  for (int k = 0; k < kAccesses; ++k) {
    const int offset = k * kAccessPitch;
    Element result;
    for (int w = 0; w < Element::kCount; ++w) {
      result.word[w] = reads_a(Mode) ? data.combine(x[k].word[w], y[k].word[w])
                                     : data.a((first + offset) * Element::kCount + w);
      sum += result.word[w];
    }
    if (writes_c(Mode) && offset < left) Memory::store(c, first + offset, result);
  }

  if constexpr (!writes_c(Mode)) add_to_total(sum);
}

template <StreamMode Mode, int Bits, class Memory = GlobalMemory>
class StreamRun {
 public:
  StreamRun(std::uint64_t seed, const Stream& stream)
      : elements_(stream.elements),
        shared_bytes_(stream.shared_bytes_per_multiprocessor),
        data_(seed, elements_ * Element::kCount),
        a_(reads_a(Mode) ? data_.words : 0),
        b_(reads_b(Mode) ? data_.words : 0),
        c_(writes_c(Mode) ? data_.words + kGuardWords : 0) {
    gpu::fill(a_, data_.a);
    gpu::fill(b_, data_.b);
  }

  Outcome time(Harness& harness) {
    std::vector<Launch> launches;
    launches.reserve(std::size(kShapes));
    for (const Shape shape : kShapes) {
      launches.push_back(each_repeat([this, shape](StreamRef stream) { sweep(shape, stream); }));
    }
    const std::size_t best = harness.fastest(launches);

    // Clear the sum after tuning, so that the check covers only the launch shape that is timed.
    sum_.clear();
    const Timing timing =
        harness.measure(launches[best], {}, {.poison = [&] { gpu::fill(c_, data_.poison); }});

    Outcome outcome(timing, check(timing.total_repeats));
    const Shape shape = kShapes.at(best);
    outcome.metrics = {
        {"threads_per_block", shape.threads},
        {"bytes_per_thread", shape.bytes_per_thread},
        {"blocks", divide_up(elements_, shape.tile())},
        {"resident_block_limit",
         shape.blocks_per_multiprocessor > 0 ? Value(shape.blocks_per_multiprocessor) : Value()}};
    return outcome;
  }

 private:
  using Element = gpu::Words<Bits>;

  struct Shape {
    int threads;
    int bytes_per_thread;
    /// Lower occupancy narrows the range of addresses in flight, which helps DRAM. 0 is no limit.
    int blocks_per_multiprocessor = 0;

    [[nodiscard]] std::int64_t tile() const { return threads * bytes_per_thread / sizeof(Element); }
  };
  static constexpr std::array<Shape, 7> kShapes{
      {{256, 16}, {256, 16, 4}, {256, 16, 6}, {512, 16}, {1024, 16}, {128, 64}, {256, 64}}};

  void sweep(Shape shape, StreamRef stream) {
    // Launches are capped so that an int can count the remaining elements, and a grid stays within
    // HIP's limit of 2^32 threads.
    constexpr std::int64_t kElementsPerLaunch = std::int64_t{1} << 30;
    const auto kernel = shape.bytes_per_thread == 16 ? stream_kernel<Mode, Bits, 16, Memory>
                                                     : stream_kernel<Mode, Bits, 64, Memory>;
    // Requesting unused shared memory is the portable way to limit occupancy.
    const int limit = shape.blocks_per_multiprocessor;
    const std::int64_t padding_shared_bytes = limit == 0 ? 0 : shared_bytes_ / (limit + 1) + 1;
    for (std::int64_t begin = 0; begin < elements_; begin += kElementsPerLaunch) {
      const std::int64_t end = std::min(begin + kElementsPerLaunch, elements_);
      gpu::launch(
          kernel,
          {divide_up(end - begin, shape.tile()), shape.threads, padding_shared_bytes, stream},
          elements(a_), elements(b_), elements(c_), sum_.adder(), data_, begin, end);
    }
  }

  [[nodiscard]] Check check(gpu::Sum sweeps) const {
    if constexpr (writes_c(Mode)) {
      return gpu::check_equal("each word of the output, and a guard after it", c_, data_);
    } else {
      return check_one("the sum over all words of all launches",
                       sweeps * gpu::sum(data_.words, data_), sum_.total());
    }
  }

  static Element* elements(const gpu::Buffer<std::uint32_t>& buffer) {
    return reinterpret_cast<Element*>(buffer.data());
  }

  std::int64_t elements_;
  std::int64_t shared_bytes_;
  StreamData<Mode> data_;
  gpu::Buffer<std::uint32_t> a_;
  gpu::Buffer<std::uint32_t> b_;
  gpu::Buffer<std::uint32_t> c_;
  gpu::GridSum sum_;
};

}  // namespace gpubench
