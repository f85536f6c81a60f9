// z = a x + y, as a benchmark program of its own. Try `saxpy --n 1M..256M --json saxpy.json`.
#include <gpubench.hpp>

namespace {

using namespace gpubench;

constexpr float kA = 3;

__global__ void saxpy_kernel(const float* x, const float* y, float* z, std::int64_t n) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) z[i] = kA * x[i] + y[i];
}

// Small whole numbers, so that the result is exact.
struct Input {
  RandomWords random;
  __device__ float operator()(std::int64_t i) const { return random(i) % 4096; }
};

struct Expected {
  Input x, y;
  __device__ float operator()(std::int64_t i) const { return kA * x(i) + y(i); }
};

Outcome run_saxpy(Harness& harness, std::int64_t n) {
  const Expected expected{{{harness.seed(), 0}}, {{harness.seed(), 1}}};
  const gpu::Buffer<float> x(n);
  const gpu::Buffer<float> y(n);
  const gpu::Buffer<float> z(n);
  gpu::fill(x, expected.x);
  gpu::fill(y, expected.y);
  const Launch launch = each_repeat([&](StreamRef stream) {
    saxpy_kernel<<<divide_up(n, 256), 256, 0, stream>>>(x.data(), y.data(), z.data(), n);
  });
  const Timing timing = harness.measure(launch, {}, {.poison = [&] { z.poison(); }});
  return {timing, gpu::check_equal("each element of z", z, expected)};
}

Case plan(const Device& device, const Fields& params) {
  const std::int64_t n = params.integer("n");
  const std::int64_t bytes = 3 * n * sizeof(float);
  require_device_memory(device, bytes, "--n");
  const MemoryLevel level = memory_level(device, bytes);
  return {.work = static_cast<double>(bytes),
          .limit = level.limit,
          .claim = {counter_of_level(level.name)},
          .run = [n](Harness& harness) { return run_saxpy(harness, n); }};
}

}  // namespace

int main(int argc, char** argv) {
  const Axis n{.name = "n", .help = "Elements", .kind = Axis::Kind::count, .defaults = "32M..256M"};
  return run(argc, argv, {{.name = "saxpy", .summary = "z = a x + y", .axes = {n}, .plan = plan}});
}
