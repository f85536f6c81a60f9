// Copies from global to shared memory, pipelined as in a tiled kernel. One block on each SM keeps
// `depth` tiles in flight while it reads the one that has arrived. Each byte counts once.
#include <array>

#include "benches/list.hpp"
#include "common/base/random.hpp"
#include "common/base/text.hpp"
#include "common/device/memory_budget.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"
#include "common/gpu/features.cuh"
#include "common/gpu/grid_sum.cuh"

namespace gpubench {
namespace {

enum class Method : std::uint8_t { registers, async, bulk };
constexpr auto names_of(Method /*tag*/) { return std::array{"registers", "async", "bulk"}; }

constexpr Feature feature_of(Method method) {
  return std::array{Feature::none, Feature::async_copy,
                    Feature::bulk_copy}[static_cast<int>(method)];
}

using Vector = gpu::Words<128>;

/// Each thread copies this many vectors of a tile, so the tile size sets the block size.
constexpr int kVectorsPerThread = 2;
constexpr std::int64_t kBytesPerThread = kVectorsPerThread * sizeof(Vector);
constexpr std::int64_t kTileGranule = 64 * kBytesPerThread;
constexpr std::int64_t kLargestTile = 1024 * kBytesPerThread;
constexpr int kMostDepth = 4;

/// Synchronisation state at the start of shared memory, before the tile buffers.
struct alignas(128) Header {
  std::uint64_t arrivals[kMostDepth];
  unsigned claimed[2];
};

/// Tiles that shared memory holds: the one that is being read, and those that are being written.
constexpr int buffers_of(Method method, int depth) {
  return method == Method::registers ? 2 : depth + 1;
}

/// `start` begins a tile's copy and `finish` waits for it. `stage` indexes the tiles in flight.
template <Method How, int Depth>
class Pipeline {
 public:
  __device__ Pipeline() {
    if constexpr (How == Method::bulk) {
      if (threadIdx.x < Depth) gpu::init_arrival(barrier(threadIdx.x));
      __syncthreads();
    }
  }

  /// Past the array's end, this copies nothing but still commits an empty cp.async group.
  __device__ void start(int stage, bool in_array, const Vector* tile, Vector* buffer) {
    if constexpr (How == Method::bulk) {
      if (in_array && threadIdx.x == 0)
        gpu::start_bulk_copy(gpu::shared_address(buffer), tile, blockDim.x * kBytesPerThread,
                             barrier(stage));
    } else if (in_array) {
      for (int v = 0; v < kVectorsPerThread; ++v) {
        const unsigned i = v * blockDim.x + threadIdx.x;
        if constexpr (How == Method::async) {
          gpu::start_copy(gpu::shared_address(buffer + i), tile + i);
        } else {
          held_[stage][v] = tile[i];
        }
      }
    }
    if constexpr (How == Method::async) gpu::commit_copies();
  }

  __device__ void finish(int stage, int parity, Vector* buffer) {
    if constexpr (How == Method::bulk) {
      gpu::wait_for_arrival(barrier(stage), parity);
    } else if constexpr (How == Method::async) {
      gpu::wait_for_copies<Depth - 1>();
    } else {
      for (int v = 0; v < kVectorsPerThread; ++v)
        gpu::store_shared(buffer + v * blockDim.x + threadIdx.x, held_[stage][v]);
    }
    __syncthreads();
  }

 private:
  __device__ static std::uint32_t barrier(int stage) {
    return gpu::shared_address(gpu::shared_memory<Header>()->arrivals + stage);
  }

  Vector held_[Depth][kVectorsPerThread];
};

// A round is `Depth` tiles. Blocks claim rounds dynamically, since some SMs get more DRAM bandwidth
// than others. Each thread reads what the thread at the block's other end has copied, and weights
// its checksum by position, so that misplaced data is detected.
template <Method How, int Depth>
__global__ void __launch_bounds__(1024)
    staging_kernel(const Vector* __restrict__ array, unsigned rounds, unsigned* claims,
                   gpu::GridSum::Adder add_to_total) {
  if constexpr (gpu::kHas<feature_of(How)>) {
    const unsigned tile_vectors = blockDim.x * kVectorsPerThread;
    const auto tile = [&](unsigned round, int stage) {
      return array + (std::int64_t{round} * Depth + stage) * tile_vectors;
    };
    const auto buffer = [&](unsigned k) {
      return gpu::shared_memory<Vector>() + sizeof(Header) / sizeof(Vector) +
             k % buffers_of(How, Depth) * tile_vectors;
    };
    const auto claim = [&] { return threadIdx.x == 0 ? atomicAdd(claims, 1U) : 0; };
    unsigned* const claimed = gpu::shared_memory<Header>()->claimed;

    Pipeline<How, Depth> pipeline;
#pragma unroll
    for (int stage = 0; stage < Depth; ++stage)
      pipeline.start(stage, true, tile(blockIdx.x, stage), buffer(stage));
    unsigned ticket = claim();

    const unsigned place = blockDim.x - 1 - threadIdx.x;
    gpu::Sum sum = 0;
#pragma unroll 1
    for (unsigned turn = 0, next_round = 0; next_round < rounds; ++turn) {
      if (threadIdx.x == 0) claimed[turn % 2] = gridDim.x + ticket;
#pragma unroll
      for (int stage = 0; stage < Depth; ++stage) {
        const unsigned k = turn * Depth + stage;
        pipeline.finish(stage, turn % 2, buffer(k));
        if (stage == 0) next_round = claimed[turn % 2];
        pipeline.start(stage, next_round < rounds, tile(next_round, stage), buffer(k + Depth));
        if (stage == 0) ticket = claim();
        for (int v = 0; v < kVectorsPerThread; ++v) {
          for (const std::uint32_t word : gpu::load_shared(buffer(k) + v * blockDim.x + place).word)
            sum += word;
        }
      }
    }
    add_to_total(sum * (2 * place + 1));
  }
}

struct WeightedWords {
  RandomWords random;
  std::uint32_t threads;

  __device__ gpu::Sum operator()(std::int64_t index) const {
    return gpu::Sum{random(index)} * (2 * (index / Vector::kCount % threads) + 1);
  }
};

Outcome run(Harness& harness, Method method, int depth, gpu::Grid grid, std::int64_t rounds) {
  const auto kernel =
      gpu::with_constant<Method::registers, Method::async, Method::bulk>(method, [&](auto how) {
        return gpu::with_constant<1, 2, 4>(depth, [](auto stages) {
          return &staging_kernel<decltype(how)::value, decltype(stages)::value>;
        });
      });
  gpu::require_compiled_with(feature_of(method), kernel);
  gpu::prepare(kernel, grid);
  const RandomWords random(harness.seed(), 0);
  const gpu::Buffer<std::uint32_t> array(rounds * depth * grid.threads * kBytesPerThread / 4);
  gpu::fill(array, random);
  const gpu::GridSum total;
  const gpu::Buffer<unsigned> claims(1);
  const Timing timing = harness.measure(
      each_repeat([&](StreamRef stream) {
        claims.clear();
        gpu::launch(kernel, grid.on(stream), reinterpret_cast<const Vector*>(array.data()),
                    static_cast<unsigned>(rounds), claims.data(), total.adder());
      }),
      {.most_samples = 10});
  const gpu::Sum once =
      gpu::sum(array.size(), WeightedWords{random, static_cast<std::uint32_t>(grid.threads)});
  return {timing, check_one("the sum of all words read from shared memory, weighed by their place",
                            timing.total_repeats * once, total.total())};
}

Case plan(const Device& device, const Fields& params) {
  const auto method = params.choice<Method>("method");
  const std::int64_t tile = params.integer("tile");
  const int depth = static_cast<int>(params.integer("depth"));
  if (tile % kTileGranule != 0)
    throw InputError("--tile: " + format_bytes(tile) + " is not a multiple of " +
                     format_bytes(kTileGranule));
  if (const auto lack = missing_feature_reason(feature_of(method), device))
    return {.skip_reason = lack};
  const gpu::Grid grid{device.sms(), tile / kBytesPerThread,
                       std::int64_t{sizeof(Header)} + buffers_of(method, depth) * tile};
  if (grid.shared_bytes > device.reported.shared_bytes_per_block)
    return {.skip_reason = "a block's shared memory cannot hold so many tiles of this size"};

  const std::int64_t round_bytes = depth * tile;
  require_device_memory(device, params.integer("size"), "--size");
  const std::int64_t rounds = std::max(params.integer("size") / round_bytes, grid.blocks);
  const MemoryLevel level = memory_level(device, rounds * round_bytes);
  return {.work = static_cast<double>(rounds * round_bytes),
          .limit = level.limit,
          .claim = {counter_of_level(level.name)},
          .metrics = {{"bytes_in_flight_per_sm", round_bytes},
                      {"working_set_bytes", rounds * round_bytes}},
          .run = [=](Harness& harness) { return run(harness, method, depth, grid, rounds); }};
}

Description description() {
  return {.metrics = {{"bytes_in_flight_per_sm", "in flight", Notation::bytes}},
          .plot = Plot{.title = "Global to shared memory",
                       .x = {"tile"},
                       .x_label = "size of a tile",
                       .panels = {"depth"},
                       .curves = {"method"},
                       .guide = Plot::Guide::peak}};
}

}  // namespace

Benchmark staging_benchmark() {
  return {
      .name = "staging",
      .summary = "Global to shared memory, through registers, by cp.async and by bulk copies",
      .axes = {{.name = "method", .help = "How a tile gets there", .choices = choices_of<Method>()},
               {.name = "depth", .help = "Tiles in flight", .choices = {1, 2, 4}},
               {.name = "tile",
                .help = "Bytes in a tile, in steps of 2 KiB",
                .kind = Axis::Kind::bytes,
                .least = kTileGranule,
                .most = kLargestTile,
                .defaults = "4KiB..32KiB"},
               {.name = "size",
                .help = "Bytes in the array, cut to whole rounds of tiles",
                .kind = Axis::Kind::bytes,
                .most = std::int64_t{1} << 42,
                .defaults = "chosen from the cache size and free memory",
                .automatic = [](const Device& device) { return dram_array_bytes(device, 1); }}},
      .plan = plan,
      .description = description()};
}

}  // namespace gpubench
