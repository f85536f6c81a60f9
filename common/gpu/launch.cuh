#pragma once

#include <cstdint>
#include <type_traits>

#include "common/gpu/api.hpp"

namespace gpubench::gpu {

struct Grid {
  std::int64_t blocks = 1;
  std::int64_t threads = 1;
  std::int64_t shared_bytes = 0;
  GPU_API(Stream_t) stream = nullptr;

  [[nodiscard]] Grid on(GPU_API(Stream_t) other) const {
    return {blocks, threads, shared_bytes, other};
  }
};

template <class... Params>
void launch(void (*kernel)(Params...), Grid grid, std::type_identity_t<Params>... args) {
  kernel<<<grid.blocks, grid.threads, grid.shared_bytes, grid.stream>>>(args...);
  require(GPU_API(GetLastError)(), "launching a kernel");
}

/// Opts `kernel` in to the grid's dynamic shared memory, and returns its resident blocks per SM.
template <class... Params>
int prepare(void (*kernel)(Params...), Grid grid) {
  const auto* const function = reinterpret_cast<const void*>(kernel);
  require(GPU_API(FuncSetAttribute)(function, GPU_API(FuncAttributeMaxDynamicSharedMemorySize),
                                    static_cast<int>(grid.shared_bytes)),
          "asking for shared memory");
  int blocks = 0;
  require(GPU_API(OccupancyMaxActiveBlocksPerMultiprocessor)(
              &blocks, function, static_cast<int>(grid.threads), grid.shared_bytes),
          "asking for a kernel's occupancy");
  return blocks;
}

}  // namespace gpubench::gpu
