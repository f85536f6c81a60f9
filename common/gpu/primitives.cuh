// The code that differs by the GPU's maker. Each vendor's header defines, for kernels:
//
//   shared_address              a pointer to shared memory, as its instructions take it
//   load_shared_at,             exactly one shared-memory instruction, which is never optimised out
//   store_shared_at
//   load_global                 a pointer, through L1, from an address that is known to be global
//   load_bypassing_l1           where kCanBypassL1
//   load_once, store_once       a number that the caches need not keep
//   opaque                      the same word, which the optimiser can no longer reason about
//   known_global                a pointer that was loaded, marked as one to global memory
//   keep_in_registers           a pointer to global memory, which a loop will not compute again
//   shuffle, shuffle_down       a value from a given lane of the warp, or from a higher one
//   sm_id, cycles, ticks        which SM this is, its cycle counter, and the constant-rate timer
//   kWarpSize, kCycleBits, kHasTextures
//
// and for the host: tick_hz, arch_name, shared_bytes_per_block, has_coherent_host_link and
// has_textures.
#pragma once

#include "common/gpu/api.hpp"

#ifdef __HIP_PLATFORM_AMD__
#include "common/gpu/amd/primitives.cuh"
#else
#include "common/gpu/nvidia/primitives.cuh"
#endif

namespace gpubench::gpu {

/// The block's dynamic shared memory.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ Words<128> dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

template <int Bits>
__device__ Words<Bits> load_shared(const Words<Bits>* from) {
  return load_shared_at<Bits>(shared_address(from));
}

template <int Bits>
__device__ void store_shared(Words<Bits>* to, Words<Bits> value) {
  store_shared_at(shared_address(to), value);
}

template <class To, class From>
__device__ To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(to));
  return to;
}

/// A checksum of any value's bits.
template <class T>
__device__ std::uint32_t sum_of_words(const T& value) {
  std::uint32_t words[sizeof(T) / 4];
  __builtin_memcpy(words, &value, sizeof(T));
  std::uint32_t sum = 0;
#pragma unroll
  for (const std::uint32_t word : words) sum += word;
  return sum;
}

/// The sum over a whole warp, valid in its first lane.
template <class T>
__device__ T warp_sum(T value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += shuffle_down(value, distance);
  }
  return value;
}

__device__ inline std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::int64_t thread_count() { return std::int64_t{gridDim.x} * blockDim.x; }

}  // namespace gpubench::gpu
