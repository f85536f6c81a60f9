#include "common/device/memory_budget.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <fstream>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {

std::int64_t usable_bytes(const Device& device) {
  constexpr std::int64_t kMargin = std::int64_t{64} << 20;
  if (device.free_bytes() < 2 * kMargin) {
    throw NoGpuError(fmt::format("{} has only {} of memory free", device.reported.name,
                                 format_bytes(device.free_bytes())));
  }
  return device.free_bytes() - kMargin;
}

std::int64_t dram_array_bytes(const Device& device, int arrays) {
  constexpr std::uint64_t kTimesCache = 64;
  constexpr std::uint64_t kLeast = std::uint64_t{1} << 30;
  constexpr std::uint64_t kMost = std::uint64_t{4} << 30;
  const auto wanted = std::bit_ceil(kTimesCache * device.last_level_cache_bytes());
  const auto fits = std::bit_floor<std::uint64_t>(usable_bytes(device) / arrays);
  return static_cast<std::int64_t>(std::min(std::clamp(wanted, kLeast, kMost), fits));
}

std::int64_t sweep_end_bytes(const Device& device) {
  constexpr std::int64_t kTimesCache = 12;
  constexpr std::int64_t kLeast = std::int64_t{256} << 20;
  return std::min(std::max(kTimesCache * device.last_level_cache_bytes(), kLeast),
                  usable_bytes(device));
}

void require_device_memory(const Device& device, std::int64_t bytes, const std::string& what) {
  if (bytes <= usable_bytes(device)) return;
  throw InputError(fmt::format("{} needs {}, and {} has {} free", what, format_bytes(bytes),
                               device.reported.name, format_bytes(usable_bytes(device))));
}

std::int64_t host_memory_bytes() {
  const std::int64_t physical = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  std::int64_t limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(limit, physical) : physical;
}

void require_host_memory(const Device& device, std::int64_t bytes, const std::string& what) {
  const auto host_bytes = device.condition.host_bytes;
  if (!host_bytes || bytes <= *host_bytes / 2) return;
  throw InputError(fmt::format("{} needs {}, which is over half of the host's {}", what,
                               format_bytes(bytes), format_bytes(*host_bytes)));
}

}  // namespace gpubench
