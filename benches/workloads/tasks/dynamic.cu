#include "benches/workloads/tasks/task.cuh"

namespace gpubench {
namespace {

__global__ void __launch_bounds__(TaskGraph::kThreads)
    child_kernel(TaskGraph graph, int chain, int step) {
  graph.do_part(chain, step, blockIdx.x);
}

/// Each block launches the tasks of one chain, by dynamic parallelism.
__global__ void parent_kernel(TaskGraph graph) {
  if constexpr (gpu::kHas<Feature::device_launch>) {
    for (int step = 0; step < graph.tiling.side(); ++step)
      gpu::launch_from_device<child_kernel>(graph.task_grid(), graph, blockIdx.x, step);
  }
}

}  // namespace

Launch dynamic_launch(const TaskGraph& graph) {
  constexpr std::int64_t kRuntimesDefault = 2048;
  gpu::allow_pending_launches(kRuntimesDefault + graph.tiling.tasks());
  return each_repeat([graph](StreamRef stream) {
    gpu::launch(parent_kernel, {graph.tiling.chains(), 1, 0, stream}, graph);
  });
}

}  // namespace gpubench
