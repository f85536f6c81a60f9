// Five ways to run the same tasks in an order that their dependences allow.
#include <limits>

#include "benches/workloads/tasks/task.cuh"
#include "common/gpu/arrays.cuh"
#include "common/gpu/stream.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {
namespace {

__global__ void __launch_bounds__(TaskGraph::kThreads)
    task_kernel(TaskGraph graph, int chain, int step) {
  graph.do_part(chain, step, blockIdx.x);
}

// A persistent kernel. Its queue lists the parts of all tasks in order of step, so any part that a
// block waits for has already been claimed by a running block, and it cannot deadlock.
__global__ void __launch_bounds__(TaskGraph::kThreads)
    resident_kernel(TaskGraph graph, unsigned* taken, unsigned* parts_done) {
  __shared__ unsigned item;
  const unsigned parts = graph.parts();
  const unsigned chains = graph.tiling.chains();
  const unsigned items = graph.tiling.tasks() * parts;
  const auto chain_of = [&](unsigned any) { return any / parts % chains; };
  const auto step_of = [&](unsigned any) { return any / parts / chains; };
  while (true) {
    if (threadIdx.x == 0) {
      const unsigned next = atomicAdd(taken, 1U);
      while (next < items && atomicAdd(parts_done + chain_of(next), 0U) < step_of(next) * parts) {
      }
      __threadfence();
      item = next;
    }
    __syncthreads();
    const unsigned mine = item;
    if (mine >= items) return;
    graph.do_part(chain_of(mine), step_of(mine), mine % parts);
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(parts_done + chain_of(mine), 1U);
    }
  }
}

/// All tasks of a chain go to one stream, which keeps them in order.
Launch stream_launch(const TaskGraph& graph, int count) {
  const auto streams = std::make_shared<std::vector<gpu::Stream>>(count);
  return each_repeat([=](StreamRef) {
    for (int step = 0; step < graph.tiling.side(); ++step) {
      for (int chain = 0; chain < graph.tiling.chains(); ++chain) {
        const gpu::StreamHandle stream = (*streams)[chain % count].handle();
        gpu::launch(task_kernel, graph.task_grid(stream), graph, chain, step);
      }
    }
  });
}

Launch graph_launch(TaskGraph graph) {
  GPU_API(Graph_t) nodes = nullptr;
  gpu::require(GPU_API(GraphCreate)(&nodes, 0), "building a graph");
  std::vector<GPU_API(GraphNode_t)> latest(graph.tiling.chains());
  for (int step = 0; step < graph.tiling.side(); ++step) {
    for (int chain = 0; chain < graph.tiling.chains(); ++chain) {
      std::array<void*, 3> arguments{&graph, &chain, &step};
      GPU_API(KernelNodeParams) task{};
      task.func = reinterpret_cast<void*>(task_kernel);
      task.gridDim = graph.parts();
      task.blockDim = TaskGraph::kThreads;
      task.sharedMemBytes = TaskGraph::Block::kSharedBytes;
      task.kernelParams = arguments.data();
      auto* before = latest[chain];
      gpu::require(
          GPU_API(GraphAddKernelNode)(&latest[chain], nodes, &before, step > 0 ? 1 : 0, &task),
          "building a graph");
    }
  }
  const auto ready = std::make_shared<gpu::Graph>(nodes);
  // Launching a large graph while it still runs takes several times as long, and erratically so.
  const bool waits = graph.tiling.tasks() > 256;
  return each_repeat([ready, waits](StreamRef stream) {
    ready->launch(stream);
    if (waits) gpu::wait_for_device();
  });
}

Launch resident_launch(const TaskGraph& graph, const Device& device) {
  gpu::Grid grid = graph.task_grid();
  // More blocks than a step has parts would only wait.
  grid.blocks =
      std::min<std::int64_t>(gpu::prepare(resident_kernel, grid) * device.reported.multiprocessors,
                             graph.tiling.chains() * graph.parts());
  const auto counters = std::make_shared<gpu::Buffer<unsigned>>(graph.tiling.chains() + 1);
  return each_repeat([=](StreamRef stream) {
    counters->clear();
    gpu::launch(resident_kernel, grid.on(stream), graph, counters->data() + graph.tiling.chains(),
                counters->data());
  });
}

Launch launch_by(Scheduler scheduler, const TaskGraph& graph, const Device& device) {
  constexpr int kSeveralStreams = 8;
  switch (scheduler) {
    case Scheduler::stream: return stream_launch(graph, 1);
    case Scheduler::streams: return stream_launch(graph, kSeveralStreams);
    case Scheduler::graph: return graph_launch(graph);
    case Scheduler::dynamic: return dynamic_launch(graph);
    case Scheduler::resident: return resident_launch(graph, device);
    default: break;
  }
  const std::int64_t n = graph.tiling.n;
  return each_repeat([&blas = gpu::blas<double>(), graph, n](StreamRef) {
    blas.multiply(1, {graph.a, n, n}, {graph.b, n, n}, 1, {graph.c, n, n});
  });
}

struct Multiple {
  const double* product;
  double times;

  __device__ double operator()(std::int64_t index) const { return times * product[index]; }
};

}  // namespace

Outcome run_tasks(Harness& harness, const Device& device, Scheduler scheduler, Tiling tiling,
                  const DenseProblem& problem) {
  const gpu::Buffer a(problem.a);
  const gpu::Buffer b(problem.b);
  const gpu::Buffer product(problem.product);
  const gpu::Buffer<double> c(product.size());
  c.clear();
  Launch launch;
  const double setup_seconds = gpu::wall_seconds(
      [&] { launch = launch_by(scheduler, {tiling, a.data(), b.data(), c.data()}, device); });
  const Timing timing = harness.measure(launch, {.most_samples = 5});

  // No sum exceeds times x n, and it is rounded once for each term and each task.
  const auto times = static_cast<double>(timing.total_repeats);
  const double tolerance = std::numeric_limits<double>::epsilon() * times * tiling.n *
                           (tiling.n + times * tiling.side());
  Outcome outcome(timing, gpu::check_near("every element, summed over all repeats, against Eigen's",
                                          c, Multiple{product.data(), times}, tolerance));
  if (timing.seconds && scheduler != Scheduler::vendor) {
    outcome.metrics.set("seconds_per_task",
                        timing.seconds->median / static_cast<double>(tiling.tasks()));
    if (scheduler == Scheduler::graph) outcome.metrics.set("setup_seconds", setup_seconds);
  }
  return outcome;
}

}  // namespace gpubench
