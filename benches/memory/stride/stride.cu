// Strided, misaligned and scattered global loads, compared with the sector model. Only the bytes
// that threads ask for count.
#include <algorithm>
#include <array>
#include <cmath>

#include "benches/list.hpp"
#include "benches/memory/stride/sector_model.hpp"
#include "common/base/random.hpp"
#include "common/device/memory_budget.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"
#include "common/gpu/grid_sum.cuh"

namespace gpubench {
namespace {

enum class Pattern : std::uint8_t { strided, misaligned, gather };
constexpr auto names_of(Pattern /*tag*/) { return std::array{"strided", "misaligned", "gather"}; }

constexpr int kThreads = 256;
constexpr int kLoadsPerThread = 8;
constexpr std::int64_t kLargestStep = 4096;
constexpr double kAgreement = 0.1;

/// The element that each load of the grid touches. Arrays have fewer than 2^32 elements.
struct Walk {
  std::uint32_t stride;
  std::uint32_t offset;
  std::uint32_t elements;  ///< A power of two.
  RandomWords scatter;

  template <bool Gather>
  __device__ std::uint32_t element(std::uint32_t load) const {
    return Gather ? scatter(load) & (elements - 1) : offset + load * stride;
  }
};

template <bool Gather, int Bits>
__global__ void __launch_bounds__(kThreads)
    stride_kernel(const gpu::Words<Bits>* __restrict__ array, Walk walk,
                  gpu::GridSum::Adder add_to_total) {
  const std::uint32_t first = blockIdx.x * kThreads * kLoadsPerThread + threadIdx.x;
  gpu::Words<Bits> values[kLoadsPerThread];
#pragma unroll
  for (int k = 0; k < kLoadsPerThread; ++k)
    values[k] = array[walk.element<Gather>(first + k * kThreads)];
  gpu::Sum sum = 0;
  for (const auto& value : values) {
    for (const std::uint32_t word : value.word) sum += word;
  }
  add_to_total(sum);
}

template <bool Gather, int Bits>
struct ExpectedWord {
  Walk walk;
  RandomWords random;

  __device__ std::uint32_t operator()(std::int64_t index) const {
    constexpr int kWords = Bits / 32;
    return random(std::int64_t{walk.element<Gather>(index / kWords)} * kWords + index % kWords);
  }
};

template <bool Gather, int Bits>
Outcome time_walk(Harness& harness, StridedLoad load, std::int64_t elements, std::int64_t loads) {
  const RandomWords random(harness.seed(), 0);
  const gpu::Buffer<std::uint32_t> array((elements + load.offset) * (Bits / 32));
  gpu::fill(array, random);
  const Walk walk{static_cast<std::uint32_t>(load.stride), static_cast<std::uint32_t>(load.offset),
                  static_cast<std::uint32_t>(elements), RandomWords(harness.seed(), 1)};
  const gpu::GridSum sum;
  const Launch sweep = each_repeat([&](StreamRef stream) {
    gpu::launch(stride_kernel<Gather, Bits>,
                {loads / kThreads / kLoadsPerThread, kThreads, 0, stream},
                reinterpret_cast<const gpu::Words<Bits>*>(array.data()), walk, sum.adder());
  });
  const Timing timing = harness.measure(sweep, {.most_samples = 5});
  const gpu::Sum expected = timing.total_repeats *
                            gpu::sum(loads * (Bits / 32), ExpectedWord<Gather, Bits>{walk, random});
  return {timing, check_one("the sum over all loads of all launches", expected, sum.total())};
}

Case plan(const Device& device, const Fields& params) {
  const bool gather = params.choice<Pattern>("pattern") == Pattern::gather;
  const int bits = static_cast<int>(params.integer("width"));
  // A gather is modelled as a stride so long that no two loads share a block.
  StridedLoad load{.bytes = bits / 8, .stride = gather ? kLargestStep : 1};
  if (params.has("stride")) load.stride = params.integer("stride");
  if (params.has("offset")) load.offset = params.integer("offset");

  const std::int64_t elements = dram_array_bytes(device, 1) / load.bytes;
  constexpr std::int64_t kBlockLoads = std::int64_t{kThreads} * kLoadsPerThread;
  const std::int64_t loads =
      std::max<std::int64_t>(elements / (gather ? 256 / load.bytes : load.stride) / kBlockLoads,
                             1) *
      kBlockLoads;
  Case result{.work = static_cast<double>(loads * load.bytes),
              .limit = not_in_table(device, "sector size"),
              .claim = {Counter::global_bytes}};
  if (!gather && loads * load.stride > elements)
    result.skip_reason = "too little memory is free for this stride";

  bool skips_blocks = false;
  if (const auto& sector = device.architecture.sector_bytes) {
    const int fetch_bytes = value_or(device.architecture.dram_fetch_bytes, sector->value);
    const double overfetch = load.overfetch(fetch_bytes);
    const MemoryLevel level = memory_level(device, std::llround(result.work * overfetch));
    skips_blocks = level.name == "DRAM" && load.stride * load.bytes > fetch_bytes;
    result.limit = level.limit.scaled(1 / overfetch, "/ " + to_text(overfetch), Basis::model);
    result.metrics = {
        {"level", level.name},
        {"sectors_per_request", load.blocks_touched(device.reported.warp_size, sector->value)},
        {"fetched_over_used", overfetch}};
  }
  result.run = [=, work = result.work, model = result.limit](Harness& harness) {
    Outcome outcome = gpu::with_width(bits, [&](auto width) {
      constexpr int kBits = decltype(width)::value;
      return (gather ? time_walk<true, kBits> : time_walk<false, kBits>)(harness, load, elements,
                                                                         loads);
    });
    const auto predicted = model.at(outcome.timing.clock_hz).value;
    if (skips_blocks && predicted && outcome.timing.seconds &&
        work / outcome.timing.seconds->median < (1 - kAgreement) * *predicted) {
      outcome.warnings.emplace_back(
          "slower than the sector model, which counts only bytes: DRAM gives scattered blocks more "
          "slowly than "
          "whole lines");
    }
    return outcome;
  };
  return result;
}

Description description() {
  return {.metrics = {{"level", "level"},
                      {"sectors_per_request", "sectors"},
                      {"fetched_over_used", "fetched/used", Notation::three_digits}},
          .plot = std::nullopt};
}

}  // namespace

Benchmark stride_benchmark() {
  return {.name = "stride",
          .summary = "Strided, misaligned and scattered global loads, beside a sector model",
          .axes = {{.name = "pattern",
                    .help = "Where neighbouring lanes load",
                    .choices = choices_of<Pattern>()},
                   width_axis("32"),
                   {.name = "stride",
                    .help = "Elements from one lane to the next, for strided",
                    .kind = Axis::Kind::index,
                    .least = 1,
                    .most = kLargestStep,
                    .defaults = "1..4,6,8,12,16,32,64",
                    .applies = only_where("pattern", "strided")},
                   {.name = "offset",
                    .help = "Elements past an aligned address, for misaligned",
                    .kind = Axis::Kind::index,
                    .most = kLargestStep,
                    .defaults = "1,2,4,8,16",
                    .applies = only_where("pattern", "misaligned")}},
          .plan = plan,
          .description = description()};
}

}  // namespace gpubench
