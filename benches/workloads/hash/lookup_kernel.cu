// One kernel serves all rows, so that they differ only in where the table is and how it is laid
// out.
#include <type_traits>

#include "benches/workloads/hash/lookup.hpp"
#include "common/base/rounding.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/dispatch.hpp"
#include "common/gpu/stream.hpp"

namespace gpubench {
namespace {

template <class Key, bool Find>
using Answer = std::conditional_t<Find, Key, std::uint8_t>;

/// What a thread takes at once: 16 bytes of queries, or their answers.
template <class Key, class T = Key>
struct alignas(16 / sizeof(Key) * sizeof(T)) Bundle {
  static constexpr int kCount = 16 / sizeof(Key);
  T item[kCount];
};

template <class Key, bool Find>
struct LookupArgs {
  const Key* table;
  TableShape shape;
  int vectors_to_copy;
  const Bundle<Key>* queries;
  Bundle<Key, Answer<Key, Find>>* answers;
  std::int64_t bundles;
};

// A thread prefetches its next queries while it copies the table or answers the current ones.
template <HashKernel Kind, class Key, bool Find>
__global__ void __launch_bounds__(1024) lookup_kernel(LookupArgs<Key, Find> args) {
  std::int64_t i = gpu::thread_index();
  Bundle<Key> next{};
  if (i < args.bundles) next = args.queries[i];

  const Key* table = args.table;
  if constexpr (Kind != HashKernel::global) {
    const auto* const vectors = reinterpret_cast<const gpu::Words<128>*>(table);
#pragma unroll 4
    for (int v = threadIdx.x; v < args.vectors_to_copy; v += blockDim.x)
      gpu::shared_memory<gpu::Words<128>>()[v] = vectors[v];
    __syncthreads();
    table = gpu::shared_memory<Key>();
  }

  for (; i < args.bundles; i += gpu::thread_count()) {
    const Bundle<Key> queries = next;
    if (i + gpu::thread_count() < args.bundles) next = args.queries[i + gpu::thread_count()];
    Bundle<Key, Answer<Key, Find>> answers;
#pragma unroll
    for (int k = 0; k < Bundle<Key>::kCount; ++k) {
      const int slot = slot_of<(Kind == HashKernel::perfect)>(
          queries.item[k], table, args.shape,
          [](const auto* array, std::uint32_t index) { return array[index]; });
      if constexpr (Find) {
        answers.item[k] = slot < 0 ? kNoKey : table[args.shape.slots + slot];
      } else {
        answers.item[k] = slot < 0 ? 0 : 1;
      }
    }
    args.answers[i] = answers;
  }
}

template <class Key>
struct Queries {
  KeySet<Key> keys;
  __device__ Key operator()(std::int64_t index) const { return keys.query(index); }
};

template <class Key, bool Find>
struct Answers {
  KeySet<Key> keys;
  Answer<Key, Find> flip_bits = 0;

  __device__ Answer<Key, Find> operator()(std::int64_t index) const {
    const Key found = Find ? KeySet<Key>::value_of(keys.query(index)) : 1;
    return (keys.hits(index) ? found : kNoKey) ^ flip_bits;
  }
};

/// Returns the grids to try: one block per 1024 queries for shared-each, as in a naive kernel, and
/// otherwise persistent blocks at full occupancy or at one block per SM.
template <class Kernel>
std::vector<gpu::Grid> grids_for(const Device& device, const Lookups& lookups, Kernel kernel,
                                 std::int64_t bundles) {
  const std::int64_t shared_bytes =
      lookups.kernel == HashKernel::global ? 0 : lookups.shape.bytes();
  const std::int64_t fitting = gpu::prepare(kernel, {1, 1024, shared_bytes});
  if (lookups.kernel == HashKernel::shared_each) {
    const std::int64_t threads = 1024 * lookups.shape.key_bytes / 16;
    return {{divide_up(bundles, threads), threads, shared_bytes}};
  }
  std::vector<gpu::Grid> grids;
  for (const std::int64_t blocks_per_sm : {fitting, std::int64_t{1}}) {
    const std::int64_t blocks = blocks_per_sm * device.reported.multiprocessors;
    // With few queries, smaller blocks spread the work over all SMs.
    const std::int64_t threads =
        std::clamp<std::int64_t>(divide_up(bundles, blocks * 256), 1, 4) * 256;
    grids.push_back({std::min(blocks, divide_up(bundles, threads)), threads, shared_bytes});
  }
  return grids;
}

template <class Key, bool Find>
Outcome run(Harness& harness, const Device& device, const Lookups& lookups) {
  using enum HashKernel;
  const auto kernel = gpu::with_constant<global, shared_once, perfect>(
      lookups.kernel == shared_each ? shared_once : lookups.kernel,
      [](auto kind) { return &lookup_kernel<decltype(kind)::value, Key, Find>; });
  const KeySet<Key> keys(harness.seed(), lookups.keys, lookups.hit_percent);
  const std::vector<Key> host_table = build_table(lookups.shape, keys);
  const std::int64_t bundles = divide_up(lookups.queries, Bundle<Key>::kCount);
  const gpu::Buffer table(host_table);
  const gpu::Buffer<Key> queries(bundles * Bundle<Key>::kCount);
  const gpu::Buffer<Answer<Key, Find>> answers(queries.size());
  gpu::fill(queries, Queries<Key>{keys});

  const auto launch_of = [&](gpu::Grid grid, bool copies, bool probes) -> Launch {
    const LookupArgs<Key, Find> args{
        table.data(),
        lookups.shape,
        copies ? static_cast<int>(table.bytes() / 16) : 0,
        reinterpret_cast<const Bundle<Key>*>(queries.data()),
        reinterpret_cast<Bundle<Key, Answer<Key, Find>>*>(answers.data()),
        probes ? bundles : 0};
    return gpu::as_graph_launch(lookups.launches_per_repeat(), [&](gpu::StreamHandle stream) {
      gpu::launch(kernel, grid.on(stream), args);
    });
  };
  const std::vector<gpu::Grid> grids = grids_for(device, lookups, kernel, bundles);
  std::vector<Launch> launches;
  launches.reserve(grids.size());
  for (const gpu::Grid& grid : grids) launches.push_back(launch_of(grid, true, true));
  const std::size_t best = harness.fastest(launches);

  const auto poison = [&] { gpu::fill(answers, Answers<Key, Find>{keys, 0xff}); };
  const Timing timing = harness.measure(launches[best], {.most_samples = 15}, {.poison = poison});
  Outcome outcome(timing, gpu::check_equal("every answer", answers, Answers<Key, Find>{keys}));
  if (!timing.seconds) return outcome;

  const auto launches_per_repeat = static_cast<double>(lookups.launches_per_repeat());
  const double seconds = timing.seconds->median / launches_per_repeat;
  const ProbeCost cost = probe_cost(device, lookups.shape, host_table, keys);
  outcome.metrics = {
      {"seconds", seconds}, {"blocks", grids[best].blocks}, {"requests_per_warp", cost.requests}};
  if (lookups.kernel == global) return outcome;

  const double copying = harness.quick_seconds(launch_of(grids[best], true, false)) -
                         harness.quick_seconds(launch_of(grids[best], false, false));
  outcome.metrics.set("copy_share", std::clamp(copying / launches_per_repeat / seconds, 0.0, 1.0));
  if (cost.replays && timing.clock_hz) {
    const double warps_per_sm =
        static_cast<double>(lookups.queries) /
        static_cast<double>(device.reported.warp_size * std::min(device.sms(), grids[best].blocks));
    outcome.metrics.update(
        {{"replays_per_warp", *cost.replays},
         {"conflict_share", *cost.replays * warps_per_sm / *timing.clock_hz / seconds}});
  }
  return outcome;
}

}  // namespace

Outcome run_lookups(Harness& harness, const Device& device, const Lookups& lookups) {
  return gpu::with_constant<false, true>(lookups.shape.has_values, [&](auto find) {
    constexpr bool kFind = decltype(find)::value;
    return (lookups.shape.key_bytes == 4 ? run<std::uint32_t, kFind>
                                         : run<std::uint64_t, kFind>)(harness, device, lookups);
  });
}

}  // namespace gpubench
