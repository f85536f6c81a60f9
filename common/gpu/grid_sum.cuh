#pragma once

#include <numeric>
#include <vector>

#include "common/gpu/buffer.hpp"
#include "common/gpu/primitives.cuh"

namespace gpubench::gpu {

/// A sum over all threads of any number of launches, cheap enough for a timed kernel. Warps add
/// atomically to many counters, one sector apart, so they seldom contend.
class GridSum {
 public:
  struct Adder {
    Sum* counters;

    /// Whole warps must call this together.
    __device__ void operator()(Sum value) const {
      value = warp_sum(value);
      const auto warp = static_cast<std::uint32_t>(thread_index()) / kWarpSize;
      if (threadIdx.x % kWarpSize == 0) atomicAdd(&counters[warp % kCounters * kPitch], value);
    }
  };

  GridSum() { clear(); }

  void clear() const { counters_.clear(); }
  [[nodiscard]] Adder adder() const { return {counters_.data()}; }

  [[nodiscard]] Sum total() const {
    const std::vector<Sum> counters = counters_.download();
    return std::reduce(counters.begin(), counters.end());
  }

 private:
  static constexpr int kCounters = 4096;
  static constexpr int kPitch = 4;

  Buffer<Sum> counters_{std::int64_t{kCounters} * kPitch};
};

}  // namespace gpubench::gpu
