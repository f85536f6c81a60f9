#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/device/architecture.hpp"

namespace gpubench {

/// What the CUDA or HIP runtime reports about a GPU. Some report zero for a clock or the bus.
struct Properties {
  std::string name;
  std::string arch;  ///< "sm_90" or "gfx942".
  std::int64_t multiprocessors = 0;
  std::int64_t warp_size = 0;
  std::int64_t max_threads_per_multiprocessor = 0;
  std::int64_t shared_bytes_per_multiprocessor = 0;
  std::int64_t shared_bytes_per_block = 0;  ///< The most that a kernel can ask for.
  std::int64_t clock_hz = 0;
  std::int64_t memory_clock_hz = 0;
  std::int64_t memory_bus_bits = 0;
  std::int64_t memory_bytes = 0;
  std::int64_t l2_bytes = 0;
};

/// Calls `visit(key, number, least)` for each number, under the key that tables and results use.
template <class P, class Visit>
void for_each_number(P& properties, Visit visit) {
  visit("multiprocessors", properties.multiprocessors, 1);
  visit("warp_size", properties.warp_size, 32);
  visit("max_threads_per_multiprocessor", properties.max_threads_per_multiprocessor, 64);
  visit("shared_bytes_per_multiprocessor", properties.shared_bytes_per_multiprocessor, 1024);
  visit("shared_bytes_per_block", properties.shared_bytes_per_block, 1024);
  visit("clock_hz", properties.clock_hz, 0);
  visit("memory_clock_hz", properties.memory_clock_hz, 0);
  visit("memory_bus_bits", properties.memory_bus_bits, 0);
  visit("memory_bytes", properties.memory_bytes, 1);
  visit("l2_bytes", properties.l2_bytes, 0);
}

/// The vendor's name for an SM.
inline const char* sm_name(const std::string& arch) {
  return arch.starts_with("gfx") ? "CU" : "SM";
}

struct PcieLink {
  std::optional<int> generation;
  std::optional<int> lanes;
};

struct PowerLimit {
  std::optional<double> watts;  ///< The enforced limit.
  std::optional<double> default_watts;

  [[nodiscard]] bool is_lowered() const { return watts && watts < default_watts; }
};

/// Another GPU of the machine.
struct Peer {
  int index = 0;
  /// "NVLink", "XGMI", "PCIe", "direct" (peer access over an unknown link) or "host" (none).
  std::string link;
};

/// The state that only a real GPU can report. An empty value was not available.
struct Condition {
  std::optional<std::int64_t> free_bytes;
  std::optional<std::string> pci_address;
  std::optional<std::string> driver;
  std::optional<bool> ecc;
  PcieLink link;                  ///< As negotiated.
  PcieLink max_link;              ///< The most that card and host allow.
  std::optional<int> slot_lanes;  ///< The lanes that both the card and its port support.
  PowerLimit power;
  /// A MIG slice or a compute partition, which gets an unreported part of the memory system.
  bool partitioned = false;
  bool coherent_host_link = false;  ///< Host memory is reached by NVLink.
  bool integrated = false;          ///< The GPU has no memory of its own.
  std::optional<std::int64_t> host_bytes;
  /// Another process has the GPU open, and the driver reports recent utilization.
  bool used_by_other_process = false;
  std::vector<Peer> peers;
};

/// Everything a benchmark may use to plan its cases, for a real GPU or a card from the table.
struct Device {
  int index = 0;
  Properties reported;
  Condition condition;
  Architecture architecture;
  std::optional<std::string> card;     ///< The table's name for this product.
  bool smaller_than_its_card = false;  ///< It has a known card's name but fewer SMs.

  [[nodiscard]] bool is_slice() const { return condition.partitioned || smaller_than_its_card; }
  /// On RDNA, HIP by default counts a pair of compute units as one multiprocessor. A compute unit
  /// holds 32 waves, so a larger reported capacity means a pair.
  [[nodiscard]] std::int64_t sms_per_multiprocessor() const {
    const bool is_rdna = reported.arch.starts_with("gfx") && reported.warp_size == 32;
    return is_rdna && reported.max_threads_per_multiprocessor > 32 * reported.warp_size ? 2 : 1;
  }
  [[nodiscard]] std::int64_t sms() const {
    return reported.multiprocessors * sms_per_multiprocessor();
  }
  [[nodiscard]] std::int64_t max_threads_per_sm() const {
    return reported.max_threads_per_multiprocessor / sms_per_multiprocessor();
  }
  [[nodiscard]] std::int64_t l2_bytes() const {
    return is_slice() ? reported.l2_bytes : value_or(architecture.l2_bytes, reported.l2_bytes);
  }
  [[nodiscard]] std::int64_t last_level_cache_bytes() const {
    return value_or(architecture.last_level_cache_bytes, l2_bytes());
  }
  [[nodiscard]] std::int64_t free_bytes() const {
    return condition.free_bytes.value_or(reported.memory_bytes);
  }
};

}  // namespace gpubench
