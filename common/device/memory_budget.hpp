// How much memory a case may take.
#pragma once

#include <cstdint>
#include <string>

#include "common/device/device.hpp"

namespace gpubench {

/// The free memory, less a margin for kernels, small buffers and the allocator's rounding.
std::int64_t usable_bytes(const Device& device);

/// For each of `arrays`: enough that neither the cache nor a kernel's start and end show in a
/// figure. A power of two, so that small changes in the free memory do not move it.
std::int64_t dram_array_bytes(const Device& device, int arrays);

/// Where a sweep over sizes ends: well inside DRAM.
std::int64_t sweep_end_bytes(const Device& device);

/// Throws InputError when `bytes` will not fit. `what` is the subject of the message.
void require_device_memory(const Device& device, std::int64_t bytes, const std::string& what);

/// The machine's memory, or the container's limit if that is lower.
std::int64_t host_memory_bytes();

/// As require_device_memory, for host memory, of which a case may take half.
void require_host_memory(const Device& device, std::int64_t bytes, const std::string& what);

}  // namespace gpubench
