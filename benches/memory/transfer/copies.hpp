// The copies that `transfer` times. Each is checked whole, at its destination.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class Route : std::uint8_t { to_device, to_host, both, peer };
constexpr auto names_of(Route /*tag*/) {
  return std::array{"to-device", "to-host", "both", "peer"};
}

enum class HostMemory : std::uint8_t { pinned, pageable };
constexpr auto names_of(HostMemory /*tag*/) { return std::array{"pinned", "pageable"}; }

enum class Engine : std::uint8_t { copy, kernel };
constexpr auto names_of(Engine /*tag*/) { return std::array{"copy", "kernel"}; }

/// Pinned memory that the next row reuses, because pinning takes longer than the copies do.
struct PinnedBlock {
  int device = 0;  ///< The memory is on this GPU's NUMA node.
  std::int64_t words = 0;
  std::shared_ptr<std::uint32_t> data;
};
using PinnedBlocks = std::array<PinnedBlock, 2>;  ///< To the device, and to the host.

struct Copies {
  Route route = Route::to_device;
  HostMemory memory = HostMemory::pinned;
  Engine engine = Engine::copy;
  std::int64_t words = 0;  ///< 32-bit words in each direction.
  std::int64_t sms = 1;
  Peer peer;  ///< For Route::peer.
  std::shared_ptr<PinnedBlocks> spare;
};

Outcome run_copies(Harness& harness, const Copies& copies);

}  // namespace gpubench
