#include "tests/benches/on_gpu/faulty_kernels.hpp"

#include "benches/memory/global/stream_kernel.cuh"
#include "benches/memory/shared/traffic_kernel.cuh"
#include "benches/workloads/common/host_math.hpp"
#include "benches/workloads/common/product_check.cuh"
#include "common/gpu/dispatch.hpp"

namespace gpubench::testing {
namespace {

__device__ Fault injected;

__device__ bool suffers(Fault fault) {
  return injected == fault && blockIdx.x == 1 && threadIdx.x % gpu::kWarpSize == 5;
}

struct FaultyShared {
  template <class Element>
  __device__ static Element load(const Element* from) {
    if (suffers(Fault::drop_load)) return {};
    return SharedMemory::load(from + (suffers(Fault::misplace_load) ? 1 : 0));
  }
  template <class Element>
  __device__ static void store(Element* to, Element value) {
    if (suffers(Fault::drop_store)) return;
    SharedMemory::store(to + (suffers(Fault::misplace_store) ? 1 : 0), value);
  }
};

struct FaultyGlobal {
  template <class Element>
  __device__ static Element load(const Element* array, std::int64_t index) {
    if (suffers(Fault::drop_load)) return {};
    return array[index + (suffers(Fault::misplace_load) ? 1 : 0)];
  }
  template <class Element>
  __device__ static void store(Element* array, std::int64_t index, Element value) {
    if (suffers(Fault::drop_store)) return;
    array[index + (suffers(Fault::misplace_store) ? 1 : 0)] = value;
  }
};

__global__ void inject(Fault fault) { injected = fault; }

struct NanAt {
  std::int64_t index;
  __device__ float operator()(std::int64_t i) const { return i == index ? nanf("") : 1.5F; }
};

}  // namespace

Check check_with(Fault fault, Harness& harness, const SharedTraffic& traffic) {
  using enum SharedMode;
  gpu::launch(inject, {}, fault);
  return gpu::with_constant<load, store, mixed>(traffic.mode, [&](auto mode) {
    const TrafficKernel kernel = shared_traffic_kernel<decltype(mode)::value, 64, FaultyShared>;
    return time_shared_traffic(harness, traffic, 0, kernel).check;
  });
}

Check check_with(Fault fault, Harness& harness, const Stream& stream) {
  using enum StreamMode;
  gpu::launch(inject, {}, fault);
  return gpu::with_constant<read, write, copy, scale, add, triad, dot>(stream.mode, [&](auto mode) {
    using Run = StreamRun<decltype(mode)::value, 64, FaultyGlobal>;
    return Run(harness.seed(), stream).time(harness).check;
  });
}

Check check_ones_against(double expected, double tolerance) {
  const gpu::Buffer near(std::vector{gpu::Near{expected, tolerance}});
  return gpu::check_equal("", gpu::Buffer(std::vector(100, 1.0F)), gpu::Repeating(near));
}

Check check_nan_at(std::int64_t index) {
  const gpu::Buffer<float> values(2 * index);
  gpu::fill(values, NanAt{index});
  return gpu::check_equal("", values, NanAt{index});
}

Check check_product_off_by(double error) {
  constexpr std::int64_t kN = 301;
  std::vector<double> a(kN * kN);
  std::vector<double> square(kN * kN);
  for (std::int64_t i = 0; i < kN * kN; ++i) a[i] = RandomReals<double>{{1, 0}}(i);
  host::multiply({a.data(), kN, kN}, {a.data(), kN, kN}, {square.data(), kN, kN});
  square[12345] += error;
  const gpu::Buffer operand(a);
  const gpu::Buffer product(square);
  return check_product<double>({operand.data(), kN, kN}, {operand.data(), kN, kN},
                               {product.data(), kN, kN}, 1);
}

}  // namespace gpubench::testing
