#pragma once

#include <cstdint>
#include <string>

#include "common/gpu/api.hpp"
#include "common/gpu/words.hpp"

namespace gpubench::gpu {

// ROCm 7 has no constant for the wave size. HIP runs gfx9 in waves of 64 and RDNA in waves of 32.
#ifdef __GFX9__
inline constexpr int kWarpSize = 64;
#else
inline constexpr int kWarpSize = 32;
#endif

// From gfx11 on there is no s_memtime. Each SIMD has its own counter, of only 20 bits on gfx11.
#if defined(__GFX9__) || defined(__GFX10__)
inline constexpr int kCycleBits = 64;
#else
inline constexpr int kCycleBits = 20;
#endif

inline constexpr const char* kArchitecturesOption = "CMAKE_HIP_ARCHITECTURES";

template <int Bits>
using Vector = Words<Bits>::Word __attribute__((ext_vector_type(Words<Bits>::kCount)));

// Without the address space, these would be flat instructions and not ds_ or global_ ones. Only a C
// cast can change it.
// NOLINTBEGIN(performance-no-int-to-ptr)
template <class T>
using InLds = volatile __attribute__((address_space(3))) T*;

__device__ inline std::uint32_t shared_address(const void* pointer) {
  return (std::uint32_t)(std::uintptr_t)(InLds<const void>)pointer;
}

template <int Bits>
__device__ Words<Bits> load_shared_at(std::uint32_t address) {
  const Vector<Bits> value = *(InLds<Vector<Bits>>)(std::uintptr_t)address;
  return __builtin_bit_cast(Words<Bits>, value);
}

template <int Bits>
__device__ void store_shared_at(std::uint32_t address, Words<Bits> value) {
  *(InLds<Vector<Bits>>)(std::uintptr_t)address = __builtin_bit_cast(Vector<Bits>, value);
}

template <class T>
__device__ const T* load_global(const T* const* from) {
  return (const T*)*(const __attribute__((address_space(1))) std::uintptr_t*)from;
}

template <class T>
__device__ T* known_global(T* global) {
  return (T*)(__attribute__((address_space(1))) T*)(std::uintptr_t)global;
}
// NOLINTEND(performance-no-int-to-ptr)

/// HIP has no wide load that skips L1 and leaves L2's policy alone. Cases that need one are
/// skipped.
inline constexpr bool kCanBypassL1 = false;

template <int Bits>
__device__ Words<Bits> load_bypassing_l1(const Words<Bits>* from);

template <class T>
__device__ T load_once(const T* from) {
  return __builtin_nontemporal_load(from);
}

template <class T>
__device__ void store_once(T* to, T value) {
  __builtin_nontemporal_store(value, to);
}

/// This is a template so that `if constexpr` discards texture code on targets without textures.
template <int Bits>
#if defined(__HIP_NO_IMAGE_SUPPORT) && __HIP_NO_IMAGE_SUPPORT
inline constexpr bool kHasTextures = false;
#else
inline constexpr bool kHasTextures = true;
#endif

__device__ inline std::uint32_t opaque(std::uint32_t value) {
  asm volatile("" : "+v"(value));
  return value;
}

/// Does nothing, because clang already keeps such a pointer in registers.
template <class T>
__device__ T* keep_in_registers(T* global) {
  return global;
}

template <class T>
__device__ T shuffle_down(T value, int distance) {
  return __shfl_down(value, distance);
}

template <class T>
__device__ T shuffle(T value, int lane) {
  return __shfl(value, lane);
}

/// The id serves to pair up readings of 64-bit cycle counters, so other chips return 0.
__device__ inline std::uint32_t sm_id() { return kCycleBits == 64 ? __smid() : 0; }

__device__ inline std::uint64_t cycles() { return clock64(); }
__device__ inline std::uint64_t ticks() { return wall_clock64(); }

inline double tick_hz(int device) {
  return 1e3 * static_cast<double>(attribute(hipDeviceAttributeWallClockRate, device));
}

inline std::int64_t shared_bytes_per_block(int device) {
  return attribute(hipDeviceAttributeMaxSharedMemoryPerBlock, device);
}

inline bool has_coherent_host_link(int /*device*/) { return false; }

inline bool has_textures(int device) {
  return attribute(hipDeviceAttributeImageSupport, device) != 0;
}

/// Strips the target features: "gfx90a:sramecc+:xnack-" gives "gfx90a".
inline std::string arch_name(const api::DeviceProperties& properties) {
  const std::string target = properties.gcnArchName;
  return target.substr(0, target.find(':'));
}

}  // namespace gpubench::gpu
