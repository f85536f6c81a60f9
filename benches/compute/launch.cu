// What it costs to start a kernel, and for a kernel's threads to wait for each other.
#include <array>

#include "benches/list.hpp"
#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/grid_barrier.cuh"
#include "common/gpu/stream.hpp"

namespace gpubench {
namespace {

enum class Cost : std::uint8_t { stream, graph, round_trip, block_barrier, grid_barrier };
constexpr auto names_of(Cost /*tag*/) {
  return std::array{"stream", "graph", "round-trip", "block-barrier", "grid-barrier"};
}

constexpr int kKernelsInGraph = 128;
constexpr int kBarriersPerRepeat = 64;
constexpr Sampling kHostSampling{.most_samples = 25};

/// An almost empty kernel. It counts its launches so that they can be verified.
__global__ void count_kernel(gpu::Sum* launches) { atomicAdd(launches, 1); }

Outcome run_launches(Harness& harness, Cost cost) {
  const gpu::Buffer<gpu::Sum> launches(1);
  launches.clear();
  const gpu::Stream own;
  const auto start_one = [&](gpu::StreamHandle on) {
    gpu::launch(count_kernel, {.stream = on}, launches.data());
  };
  const gpu::Graph graph([&](gpu::StreamHandle on) {
    for (int i = 0; i < kKernelsInGraph; ++i) start_one(on);
  });
  const Timing timing =
      harness.measure(each_repeat([&](StreamRef stream) {
                        cost == Cost::graph ? graph.launch(stream) : start_one(own.handle());
                        if (cost == Cost::round_trip) gpu::wait_for_device();
                      }),
                      kHostSampling);
  const gpu::Sum expected = timing.total_repeats * (cost == Cost::graph ? kKernelsInGraph : 1);
  return {timing,
          check_one("the number of kernels that ran", expected, launches.download().front())};
}

// Once per repeat, every thread writes a token, passes a barrier, and reads the token of a thread
// in another warp or block. A barrier that released a thread early would leave a wrong token.
template <bool WholeGrid>
__global__ void __launch_bounds__(1024)
    barrier_kernel(std::uint32_t* tokens, RandomWords start, int reach, int repeats) {
  [[maybe_unused]] constexpr int kUnrolled = WholeGrid ? 1 : kBarriersPerRepeat;
  const auto barrier = [] { WholeGrid ? gpu::sync_grid() : __syncthreads(); };
  const auto self = static_cast<int>(gpu::thread_index());
  const int other = (self + reach) % static_cast<int>(gpu::thread_count());
  std::uint32_t* const slots = WholeGrid ? tokens : gpu::shared_memory<std::uint32_t>();
  std::uint32_t token = start(self);
#pragma unroll 1
  for (int repeat = 0; repeat < repeats; ++repeat) {
    slots[self] = token + 1;
    barrier();
    token = slots[other];
#pragma unroll kUnrolled
    for (int i = 1; i < kBarriersPerRepeat; ++i) barrier();
  }
  tokens[self] = token;
}

struct ExpectedToken {
  RandomWords start;
  std::int64_t reach;
  std::int64_t threads;
  std::int64_t repeats;

  __device__ std::uint32_t operator()(std::int64_t thread) const {
    return start((thread + repeats * reach) % threads) + repeats;
  }
};

Outcome run_barriers(Harness& harness, bool whole_grid, gpu::Grid grid) {
  const RandomWords start(harness.seed(), 0);
  const gpu::Buffer<std::uint32_t> tokens(grid.blocks * grid.threads);
  const auto reach = static_cast<int>(tokens.size() / 2 + 1);
  const auto launch = [&](StreamRef stream, std::int64_t repeats) {
    if (whole_grid) {
      gpu::launch_cooperative(barrier_kernel<true>, grid.on(stream), tokens.data(), start, reach,
                              static_cast<int>(repeats));
    } else {
      gpu::launch(barrier_kernel<false>, grid.on(stream), tokens.data(), start, reach,
                  static_cast<int>(repeats));
    }
  };
  const Timing timing =
      harness.measure(launch, {.most_samples = 10},
                      {.poison = [&] { gpu::fill(tokens, RandomWords(harness.seed(), 1)); }});
  Outcome outcome(timing,
                  gpu::check_equal("tokens handed on across the barriers", tokens,
                                   ExpectedToken{start, reach, tokens.size(), timing.repeats}));
  if (const auto cycles = timing.cycles())
    outcome.metrics.set("cycles", *cycles / kBarriersPerRepeat);
  return outcome;
}

bool is_barrier(const Fields& params) { return params.choice<Cost>("cost") >= Cost::block_barrier; }

Case plan(const Device& device, const Fields& params) {
  const auto cost = params.choice<Cost>("cost");
  if (!is_barrier(params)) {
    return {.unit = "s",
            .work = cost == Cost::graph ? kKernelsInGraph : 1.0,
            .run = [cost](Harness& harness) { return run_launches(harness, cost); },
            .limited_by = LimitedBy::host};
  }
  const bool whole_grid = cost == Cost::grid_barrier;
  const std::int64_t threads = params.integer("threads");
  const gpu::Grid grid{whole_grid ? device.reported.multiprocessors : 1, threads, 4 * threads};
  return {.unit = "s",
          .work = kBarriersPerRepeat,
          .metrics = {{"cycles", Null()}},
          .run = [=](Harness& harness) { return run_barriers(harness, whole_grid, grid); }};
}

Description description() {
  return {.metrics = {{"cycles", "cycles", Notation::one_decimal}},
          .headlines = {{"Launch in a stream", "cost=stream"}, {"Launch in a graph", "cost=graph"}},
          .plot = std::nullopt};
}

}  // namespace

Benchmark launch_benchmark() {
  return {.name = "launch",
          .summary = "The cost of launches and of barriers",
          .axes = {{.name = "cost",
                    .help = "A launch in a stream, in a graph or with a wait; or a barrier",
                    .choices = choices_of<Cost>()},
                   {.name = "threads",
                    .help = "Threads in each block, for barriers",
                    .kind = Axis::Kind::count,
                    .most = 1024,
                    .defaults = "128,256,1024",
                    .applies = is_barrier}},
          .plan = plan,
          .description = description()};
}

}  // namespace gpubench
