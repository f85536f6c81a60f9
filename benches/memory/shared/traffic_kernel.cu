#include "benches/memory/shared/traffic_kernel.cuh"
#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"

namespace gpubench {
namespace {

TrafficKernel kernel_for(const SharedTraffic& traffic) {
  using enum SharedMode;
  return gpu::with_constant<load, store, mixed, ldmatrix, shuffle, cluster>(
      traffic.mode, [&](auto mode) {
        return gpu::with_constant<8, 16, 32, 64, 128>(traffic.bits, [](auto bits) -> TrafficKernel {
          constexpr SharedMode kMode = decltype(mode)::value;
          constexpr int kBits = decltype(bits)::value;
          return shared_traffic_kernel<kMode, (has_width(kMode, kBits) ? kBits : 32)>;
        });
      });
}

}  // namespace

Outcome time_shared_traffic(Harness& harness, const SharedTraffic& traffic, double sample_seconds,
                            TrafficKernel kernel) {
  gpu::require_compiled_with(feature_of(traffic.mode), kernel);
  const gpu::Grid grid{traffic.sms * traffic.blocks_per_sm, traffic.threads,
                       std::max(traffic.tile_bytes(), traffic.least_shared_bytes)};
  if (gpu::prepare(kernel, grid) < traffic.blocks_per_sm) {
    throw CannotRun("an SM cannot hold " + std::to_string(traffic.blocks_per_sm * traffic.threads) +
                    " threads of this kernel");
  }

  const std::vector<std::uint32_t> tile = traffic.random_tile(harness.seed());
  std::vector<int> first_elements(traffic.threads);
  for (int i = 0; i < traffic.threads; ++i) {
    first_elements[i] = static_cast<int>(traffic.first_element(i));
  }
  const std::uint32_t step = traffic.step(harness.seed());
  const std::int64_t block_words = traffic.threads + (stores(traffic.mode) ? std::ssize(tile) : 0);

  const gpu::Buffer device_tile(tile);
  const gpu::Buffer device_first_elements(first_elements);
  const gpu::Buffer<BlockSpan> spans(grid.blocks);
  const gpu::Buffer<std::uint32_t> output(grid.blocks * block_words);
  const TrafficArgs args{device_tile.data(),
                         device_first_elements.data(),
                         output.data(),
                         spans.data(),
                         static_cast<int>(tile.size()),
                         step,
                         0};

  const auto launch = traffic.mode == SharedMode::cluster
                          ? gpu::launch_cluster_pairs<TrafficArgs, int>
                          : gpu::launch<TrafficArgs, int>;
  const Timing timing = harness.measure(
      [&](StreamRef stream, std::int64_t repeats) {
        launch(kernel, grid.on(stream), args, static_cast<int>(repeats));
      },
      {.sample_seconds = sample_seconds, .first_repeats = 33},
      {.poison = [&] { gpu::fill(output, RandomWords(harness.seed(), 1)); }});

  const gpu::Buffer expected(expected_output(traffic, tile, step, timing.repeats));
  const char* const method = stores(traffic.mode)
                                 ? "each word of each block's tile, and each thread's passes"
                                 : "each thread's sum of all that it loaded";
  Outcome outcome(timing, gpu::check_equal(method, output, gpu::Repeating(expected)));
  if (traffic.per_sm && timing.seconds) {
    const auto block_bytes =
        static_cast<double>(timing.repeats * traffic.bytes_per_sm_and_repeat()) /
        traffic.blocks_per_sm;
    add_per_sm(rates_by_sm(spans.download(), block_bytes, gpu::tick_hz(gpu::current_device())),
               traffic.sms, outcome);
  }
  return outcome;
}

Outcome run_shared_traffic(Harness& harness, const SharedTraffic& traffic, double sample_seconds) {
  return time_shared_traffic(harness, traffic, sample_seconds, kernel_for(traffic));
}

}  // namespace gpubench
