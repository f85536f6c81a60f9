// The kernel for traffic.hpp. `Memory` is a template parameter so that tests can inject dropped or
// misplaced accesses.
#pragma once

#include "benches/memory/per_sm.hpp"
#include "benches/memory/shared/traffic.hpp"
#include "common/gpu/features.cuh"

namespace gpubench {

struct SharedMemory {
  template <class Element>
  __device__ static Element load(const Element* from) {
    return gpu::load_shared(from);
  }
  template <class Element>
  __device__ static void store(Element* to, Element value) {
    gpu::store_shared(to, value);
  }
};

struct TrafficArgs {
  const std::uint32_t* tile;
  const int* first_elements;
  std::uint32_t* output;
  BlockSpan* spans;
  int tile_words;
  std::uint32_t step;
  std::uint32_t zero;  ///< Always 0, but the compiler cannot know that.
};

/// The shared-memory elements that one thread accesses, and their values in registers.
template <SharedMode Mode, int Bits, class Memory>
class Slots {
 public:
  __device__ explicit Slots(const TrafficArgs& args) : step_(args.step), zero_(args.zero) {
    const int first = args.first_elements[threadIdx.x];
    slots_ = gpu::shared_memory<Element>() + first;
    address_ = gpu::shared_address(slots_);
    if constexpr (Mode == SharedMode::cluster) address_ = gpu::in_partner_block(address_);
    if constexpr (Mode == SharedMode::store || Mode == SharedMode::shuffle) {
      for (int slot = 0; slot < kSlots; ++slot) {
        for (int w = 0; w < Element::kCount; ++w) {
          const std::uint32_t word = args.tile[(first + slot * kSlotPitch) * Element::kCount + w];
          values_[slot].word[w] = Mode == SharedMode::store ? ~word : word;
        }
      }
    }
  }

  __device__ void pass(std::uint32_t& tally) {
    if constexpr (Mode != SharedMode::store) {
      for (int slot = 0; slot < kSlots; ++slot) values_[slot] = read(slot);
    }
    if constexpr (sums_loads(Mode)) tally += sum();
    // ldmatrix cannot be volatile, so the address must seem to change or the load would be removed.
    if constexpr (Mode == SharedMode::ldmatrix) address_ = gpu::opaque(address_ + zero_);
    if constexpr (stores(Mode)) {
      for (int slot = 0; slot < kSlots; ++slot) {
        // Without `opaque`, the compiler keeps a running value for each store, and spills them.
        for (int w = 0; w < Element::kCount; ++w)
          values_[slot].word[w] = gpu::opaque(values_[slot].word[w] + step_);
        Memory::store(&slots_[slot * kSlotPitch], values_[slot]);
      }
    }
  }

  [[nodiscard]] __device__ std::uint32_t sum() const {
    std::uint32_t sum = 0;
    for (const gpu::Words<Bits>& value : values_) {
      for (const auto word : value.word) sum += word;
    }
    return sum;
  }

 private:
  using Element = gpu::Words<element_bits(Mode, Bits)>;
  static constexpr int kSlots = slots_per_thread(Mode, Bits);

  [[nodiscard]] __device__ gpu::Words<Bits> read(int slot) const {
    [[maybe_unused]] const std::uint32_t address = address_ + slot * kSlotPitch * sizeof(Element);
    if constexpr (Mode == SharedMode::ldmatrix) {
      return gpu::load_matrices<Bits>(address);
    } else if constexpr (Mode == SharedMode::cluster) {
      return gpu::load_from_cluster<Bits>(address);
    } else if constexpr (Mode == SharedMode::shuffle) {
      return {gpu::shuffle(values_[slot].word[0], (threadIdx.x + 1) % gpu::kWarpSize)};
    } else {
      return Memory::load(&slots_[slot * kSlotPitch]);
    }
  }

  Element* slots_;
  std::uint32_t address_;
  std::uint32_t step_;
  std::uint32_t zero_;
  gpu::Words<Bits> values_[kSlots];
};

template <SharedMode Mode>
__device__ void wait_for_all_readers() {
  if constexpr (Mode == SharedMode::cluster) {
    gpu::sync_cluster();
  } else {
    __syncthreads();
  }
}

// The timed loop has no barrier and no address arithmetic: every slot is a constant offset from one
// register. At most one addition per word remains, and there are spare issue slots for it.
template <SharedMode Mode, int Bits, class Memory = SharedMemory>
__global__ void shared_traffic_kernel(TrafficArgs args, int repeats) {
  if constexpr (gpu::kHas<feature_of(Mode)>) {
    const int thread = static_cast<int>(threadIdx.x);
    const int threads = static_cast<int>(blockDim.x);
    auto* const tile = gpu::shared_memory<typename gpu::Words<Bits>::Word>();
    const std::uint32_t mark = Mode == SharedMode::cluster ? blockIdx.x % 2 : 0;
    for (int i = thread; i < args.tile_words; i += threads) tile[i] = args.tile[i] + mark;
    Slots<Mode, Bits, Memory> slots(args);
    if (thread == 0) args.spans[blockIdx.x] = {gpu::sm_id(), gpu::ticks()};
    wait_for_all_readers<Mode>();

    std::uint32_t tally = 0;
#pragma unroll 1
    for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma unroll
      for (int pass = 0; pass < passes_per_repeat(Mode, Bits); ++pass) slots.pass(tally);
      if constexpr (!sums_loads(Mode)) tally = gpu::opaque(tally + passes_per_repeat(Mode, Bits));
    }
    if constexpr (Mode == SharedMode::shuffle) tally += slots.sum();

    wait_for_all_readers<Mode>();
    if (thread == 0) args.spans[blockIdx.x].end = gpu::ticks();
    const int tile_words_out = stores(Mode) ? args.tile_words : 0;
    std::uint32_t* const output =
        args.output + std::int64_t{blockIdx.x} * (threads + tile_words_out);
    output[thread] = tally;
    for (int i = thread; i < tile_words_out; i += threads) output[threads + i] = tile[i];
  }
}

using TrafficKernel = void (*)(TrafficArgs, int);

Outcome time_shared_traffic(Harness& harness, const SharedTraffic& traffic, double sample_seconds,
                            TrafficKernel kernel);

}  // namespace gpubench
