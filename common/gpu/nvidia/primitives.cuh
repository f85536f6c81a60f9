#pragma once

#include <cstdint>
#include <string>

#include "common/gpu/api.hpp"
#include "common/gpu/words.hpp"

namespace gpubench::gpu {

inline constexpr int kWarpSize = 32;
inline constexpr int kCycleBits = 64;
inline constexpr const char* kArchitecturesOption = "CMAKE_CUDA_ARCHITECTURES";

__device__ inline std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

template <int Bits>
__device__ Words<Bits> load_shared_at(std::uint32_t address) {
  Words<Bits> value;
  auto& w = value.word;
  if constexpr (Bits < 32) {
    std::uint32_t wide = 0;
    asm volatile("ld.volatile.shared.u%2 %0, [%1];"
                 : "=r"(wide)
                 : "r"(address), "n"(Bits)
                 : "memory");
    __builtin_assume(wide < 1U << Bits);
    w[0] = wide;
  } else if constexpr (Bits == 32) {
    asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(w[0]) : "r"(address) : "memory");
  } else if constexpr (Bits == 64) {
    asm volatile("ld.volatile.shared.v2.u32 {%0, %1}, [%2];"
                 : "=r"(w[0]), "=r"(w[1])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(address)
                 : "memory");
  }
  return value;
}

template <int Bits>
__device__ void store_shared_at(std::uint32_t address, Words<Bits> value) {
  const auto& w = value.word;
  if constexpr (Bits <= 32) {
    asm volatile("st.volatile.shared.u%2 [%0], %1;" ::"r"(address), "r"(std::uint32_t{w[0]}),
                 "n"(Bits)
                 : "memory");
  } else if constexpr (Bits == 64) {
    asm volatile("st.volatile.shared.v2.u32 [%0], {%1, %2};" ::"r"(address), "r"(w[0]), "r"(w[1])
                 : "memory");
  } else {
    asm volatile("st.volatile.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(address), "r"(w[0]),
                 "r"(w[1]), "r"(w[2]), "r"(w[3])
                 : "memory");
  }
}

template <class T>
__device__ const T* load_global(const T* const* from) {
  const T* value = nullptr;
  asm volatile("ld.global.ca.u64 %0, [%1];" : "=l"(value) : "l"(from));
  return value;
}

inline constexpr bool kCanBypassL1 = true;

template <int Bits>
__device__ Words<Bits> load_bypassing_l1(const Words<Bits>* from) {
  if constexpr (Bits == 32) {
    return {__ldcg(from->word)};
  } else if constexpr (Bits == 64) {
    const uint2 value = __ldcg(reinterpret_cast<const uint2*>(from));
    return {value.x, value.y};
  } else {
    const uint4 value = __ldcg(reinterpret_cast<const uint4*>(from));
    return {value.x, value.y, value.z, value.w};
  }
}

template <class T>
__device__ T load_once(const T* from) {
  return __ldcs(from);
}

template <class T>
__device__ void store_once(T* to, T value) {
  __stcs(to, value);
}

template <int Bits>
inline constexpr bool kHasTextures = true;

__device__ inline std::uint32_t opaque(std::uint32_t value) {
  asm volatile("" : "+r"(value));
  return value;
}

template <class T>
__device__ T* known_global(T* global) {
  __builtin_assume(__isGlobal(global));
  return global;
}

template <class T>
__device__ T* keep_in_registers(T* global) {
  asm volatile("" : "+l"(global));
  return known_global(global);
}

template <class T>
__device__ T shuffle_down(T value, int distance) {
  return __shfl_down_sync(~0U, value, distance);
}

template <class T>
__device__ T shuffle(T value, int lane) {
  return __shfl_sync(~0U, value, lane);
}

__device__ inline std::uint32_t sm_id() {
  std::uint32_t id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

__device__ inline std::uint64_t cycles() { return clock64(); }

__device__ inline std::uint64_t ticks() {
  std::uint64_t nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

inline double tick_hz(int /*device*/) { return 1e9; }

/// Calls the CUDA runtime directly, which also works under HIP's NVIDIA platform.
inline int cuda_attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  if (cudaDeviceGetAttribute(&value, which, device) != cudaSuccess)
    throw GpuError("could not read a device attribute");
  return value;
}

inline std::int64_t shared_bytes_per_block(int device) {
  return cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
}

inline bool has_coherent_host_link(int device) {
  return cuda_attribute(cudaDevAttrHostNativeAtomicSupported, device) != 0;
}

inline bool has_textures(int /*device*/) { return true; }

inline std::string arch_name(const api::DeviceProperties& properties) {
  return "sm_" + std::to_string(10 * properties.major + properties.minor);
}

}  // namespace gpubench::gpu
