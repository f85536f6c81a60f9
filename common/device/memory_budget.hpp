// How much memory a case may take.
#pragma once

#include <cstdint>
#include <string>

#include "common/device/device.hpp"

namespace gpubench {

/// The free memory, less a margin for kernels, small buffers and the allocator's rounding.
std::int64_t usable_bytes(const Device& device);

/// The size for each of `arrays` arrays, large enough that cache hits and a kernel's ramp-up and
/// tail are negligible. It is a power of two, so small changes in free memory do not alter it.
std::int64_t dram_array_bytes(const Device& device, int arrays);

/// The largest size in a sweep over sizes, far beyond the last-level cache.
std::int64_t sweep_end_bytes(const Device& device);

/// Throws InputError when `bytes` will not fit. `what` is the subject of the message.
void require_device_memory(const Device& device, std::int64_t bytes, const std::string& what);

/// The machine's memory, or the container's limit if that is lower.
std::int64_t host_memory_bytes();

/// As require_device_memory, for host memory, of which a case may take half.
void require_host_memory(const Device& device, std::int64_t bytes, const std::string& what);

}  // namespace gpubench
