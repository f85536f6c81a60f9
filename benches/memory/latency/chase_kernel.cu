// One thread chases a random chain. Each launch goes on where the last one stopped, so the end
// depends on every hop ever made.
#include <algorithm>
#include <functional>

#include "benches/memory/latency/chain.hpp"
#include "benches/memory/latency/chase.hpp"
#include "benches/memory/per_sm.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/pinned_buffer.hpp"

namespace gpubench {
namespace {

constexpr int kThreads = 1024;
constexpr std::int64_t kSharedNodes = kThreads;
constexpr int kLineNodes = 8;

struct alignas(kNodeBytes) Node {
  const Node* next;
};

struct Chase {
  std::int64_t node;     ///< Where the next launch starts.
  std::int64_t repeats;  ///< Checked too, since a short chain comes back to where it began.
  std::uint64_t ticks;   ///< Duration of the last launch's hops.
  std::uint32_t claim;   ///< Number of the last launch that a block has claimed.
};

/// Runs the chase on a chosen SM, because L2 is nearer to some SMs than to others. The launch fills
/// the GPU, and the first block on that SM claims the work.
struct SmClaim {
  Chase* chase;
  std::uint32_t sm;
  std::uint32_t launch;

  [[nodiscard]] __device__ bool is_mine() const {
    const bool claims =
        threadIdx.x == 0 && gpu::sm_id() == sm && atomicMax(&chase->claim, launch) < launch;
    return __syncthreads_or(static_cast<int>(claims)) != 0;
  }

  /// Times the calls of `hop`. `node_of` returns the index of the node that they have reached.
  template <class Hop, class NodeOf>
  __device__ void follow(int repeats, Hop hop, NodeOf node_of) const {
    const std::uint64_t start = gpu::ticks();
#pragma unroll 1
    for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma unroll
      for (int i = 0; i < kHopsPerRepeat; ++i) hop();
    }
    chase->node = node_of();
    chase->ticks = gpu::ticks() - start;
    chase->repeats += repeats;
  }
};

__global__ void sm_id_kernel(std::uint32_t* ids) { ids[blockIdx.x] = gpu::sm_id(); }

__global__ void link_kernel(Node* nodes, Chain chain) {
  for (auto i = gpu::thread_index(); i < chain.nodes(); i += gpu::thread_count()) {
    nodes[chain.node_after(i)].next = nodes + chain.node_after(i + 1);
  }
}

/// Warms the caches as the last `count` hops of a lap would, in a thousandth of the time.
__device__ void run_lap_in_parallel(const Node* nodes, Chain chain, std::int64_t count,
                                    bool in_order, Chase* chase) {
  const std::int64_t first = chase->repeats * kHopsPerRepeat + chain.nodes() - count;
  for (std::int64_t i = threadIdx.x; i < count; i += blockDim.x) {
    // The test keeps the load from being optimised away, and a null link makes the check fail.
    if (nodes[in_order ? chain.node_after(first + i) : i].next == nullptr) chase->node = 0;
  }
  __syncthreads();
}

__global__ void warm_kernel(const Node* nodes, Chain chain, std::int64_t count, SmClaim turn) {
  if (turn.is_mine()) run_lap_in_parallel(nodes, chain, count, true, turn.chase);
}

__global__ void global_chase_kernel(const Node* nodes, Chain chain, std::int64_t warm_nodes,
                                    SmClaim turn, int repeats) {
  if (!turn.is_mine()) return;
  // L1 is invalidated between launches, so it is warmed here.
  run_lap_in_parallel(nodes, chain, warm_nodes, false, turn.chase);
  if (threadIdx.x != 0) return;
  // Hide that the address is uniform, or an AMD compiler would load through the scalar cache.
  const Node* node = nodes + turn.chase->node + gpu::opaque(0);
  turn.follow(repeats, [&] { node = gpu::load_global(&node->next); }, [&] { return node - nodes; });
}

__global__ void shared_chase_kernel(Chain chain, SmClaim turn, int repeats) {
  if (!turn.is_mine()) return;
  // Nodes hold addresses, so that nothing is computed between two loads.
  auto* const nodes = gpu::shared_memory<std::uint32_t>();
  const std::uint32_t base = gpu::shared_address(nodes);
  nodes[chain.node_after(threadIdx.x)] = base + 4 * chain.node_after(threadIdx.x + 1);
  __syncthreads();
  if (threadIdx.x != 0) return;
  std::uint32_t address = base + 4 * turn.chase->node;
  turn.follow(
      repeats, [&] { address = gpu::load_shared_at<32>(address).word[0]; },
      [&] { return (address - base) / 4; });
}

// Atomics go to the line's home L2 partition, whereas a load may hit a copy in the nearer one.
__global__ void line_chase_kernel(std::uint32_t* line, std::uint32_t never, SmClaim turn,
                                  int repeats) {
  if (!turn.is_mine() || threadIdx.x != 0) return;
  auto node = static_cast<std::uint32_t>(turn.chase->node);
  turn.follow(repeats, [&] { node = atomicCAS(line + node, never, never); }, [&] { return node; });
}

class Chaser {
 public:
  using Step = std::function<void(gpu::Grid, SmClaim, int repeats)>;

  Chaser(Harness& harness, std::int64_t nodes, std::int64_t sms, bool per_sm)
      : harness_(harness), chain_(harness.seed(), nodes), sms_(sms), per_sm_(per_sm) {}

  [[nodiscard]] Chain chain() const { return chain_; }
  [[nodiscard]] gpu::Grid grid() const { return {2 * sms_, kThreads}; }

  /// Returns a chaser on the same SM with separate state, for trial runs.
  [[nodiscard]] Chaser trial_chaser() const {
    Chaser other(harness_, chain_.nodes(), sms_, false);
    other.sm_of_block_ = sm_of_block_;
    return other;
  }

  /// The returned launch always runs on the same SM.
  Launch launch_of(const Step& step) {
    return [this, step](StreamRef stream, std::int64_t repeats) {
      step(grid().on(stream), turn(sm_of_block_.front()), static_cast<int>(repeats));
    };
  }

  /// `warm` is called before the first `step` on each SM.
  Outcome time(const Step& step, const Step& warm = [](gpu::Grid, SmClaim, int) {}) {
    launch_of(warm)({}, 0);
    const Timing timing = harness_.measure(launch_of(step), {.most_samples = 10});

    SmFigures seconds;
    const std::int64_t repeats = timing.repeats / 2 + 1;
    for (const std::uint32_t sm : sm_of_block_) {
      if (!per_sm_ || !timing.seconds || seconds.contains(sm)) continue;
      warm(grid(), turn(sm), 0);
      step(grid(), turn(sm), static_cast<int>(repeats));
      seconds[sm] = static_cast<double>(chase_.download().front().ticks) /
                    gpu::tick_hz(gpu::current_device()) /
                    static_cast<double>(repeats * kHopsPerRepeat);
    }

    const std::int64_t total = timing.total_repeats + repeats * std::ssize(seconds);
    const Chase end = chase_.download().front();
    Outcome outcome(timing, check_one("the node at which the chain ends",
                                      chain_.node_after(total * kHopsPerRepeat), end.node) +
                                check_one("the repeats made", total, end.repeats));
    if (const auto cycles = timing.cycles())
      outcome.metrics.set("cycles", *cycles / kHopsPerRepeat);
    if (!seconds.empty()) add_per_sm(seconds, sms_, outcome);
    return outcome;
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> find_sms() const {
    const gpu::Buffer<std::uint32_t> ids(grid().blocks);
    gpu::launch(sm_id_kernel, grid(), ids.data());
    return ids.download();
  }

  SmClaim turn(std::uint32_t sm) { return {chase_.data(), sm, ++launches_}; }

  Harness& harness_;
  Chain chain_;
  std::int64_t sms_;
  bool per_sm_;
  std::vector<std::uint32_t> sm_of_block_ = find_sms();
  gpu::Buffer<Chase> chase_{std::vector{Chase{chain_.node_after(0)}}};
  std::uint32_t launches_ = 0;
};

Outcome run_shared(Chaser chaser) {
  return chaser.time([&](gpu::Grid grid, SmClaim turn, int repeats) {
    grid.shared_bytes = 4 * kSharedNodes;
    gpu::launch(shared_chase_kernel, grid, chaser.chain(), turn, repeats);
  });
}

/// A line's physical address decides how far its L2 partition is, so the fastest of many is timed.
Outcome run_line(Harness& harness, Chaser chaser) {
  constexpr int kLines = 32;
  constexpr int kWordsApart = 1024 + 32;
  std::vector<std::uint32_t> links(kLines * kWordsApart);
  for (int line = 0; line < kLines; ++line) {
    for (int i = 0; i < kLineNodes; ++i)
      links[line * kWordsApart + chaser.chain().node_after(i)] = chaser.chain().node_after(i + 1);
  }
  const gpu::Buffer lines(links);
  const auto step_in = [&](std::size_t line) -> Chaser::Step {
    return [start = lines.data() + line * kWordsApart](gpu::Grid grid, SmClaim turn, int repeats) {
      gpu::launch(line_chase_kernel, grid, start, ~0U, turn, repeats);
    };
  };
  Chaser trial_chaser = chaser.trial_chaser();
  std::vector<Launch> trials;
  trials.reserve(kLines);
  for (int line = 0; line < kLines; ++line) trials.push_back(trial_chaser.launch_of(step_in(line)));
  return chaser.time(step_in(harness.fastest(trials)));
}

/// The warm-up reads `cached_bytes` of the chain. Any more would only be evicted again.
template <class Nodes>
Outcome run_global(Chaser chaser, const Nodes& nodes, std::int64_t cached_bytes) {
  constexpr std::int64_t kMostNodesInL1 = 4096;
  const Chain chain = chaser.chain();
  gpu::launch(link_kernel, chaser.grid(), nodes.data(), chain);
  return chaser.time(
      [&](gpu::Grid grid, SmClaim turn, int repeats) {
        gpu::launch(global_chase_kernel, grid, nodes.data(), chain,
                    nodes.size() <= kMostNodesInL1 ? nodes.size() : 0, turn, repeats);
      },
      [&](gpu::Grid grid, SmClaim turn, int /*repeats*/) {
        gpu::launch(warm_kernel, grid, nodes.data(), chain,
                    std::min<std::int64_t>(nodes.size(), cached_bytes / sizeof(Node)), turn);
      });
}

}  // namespace

Outcome run_chase(Harness& harness, const ChaseRequest& request) {
  const auto chaser = [&](std::int64_t nodes) {
    return Chaser(harness, nodes, request.sms, request.per_sm);
  };
  const std::int64_t nodes = request.bytes / kNodeBytes;
  switch (request.memory) {
    case ChainMemory::shared: return run_shared(chaser(kSharedNodes));
    case ChainMemory::l2_line: return run_line(harness, chaser(kLineNodes));
    case ChainMemory::host: return run_global(chaser(nodes), gpu::PinnedBuffer<Node>(nodes), 0);
    default: return run_global(chaser(nodes), gpu::Buffer<Node>(nodes), 2 * request.cache_bytes);
  }
}

}  // namespace gpubench
