#include "common/gpu/poison.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "common/gpu/arrays.cuh"
#include "common/gpu/stream.hpp"

namespace gpubench::gpu {
namespace {

/// A random byte equals all eight by a chance of 2^-64.
constexpr std::array<std::uint8_t, 8> kPoisons{0xff, 0x7f, 0xa5, 0x5a, 0xc3, 0x3c, 0x99, 0x66};
constexpr int kMaskBits = 32;

/// Calls `use` with a pointer of the type of the array's words.
template <class Use>
__device__ void with_word(const WordLayout& array, std::int64_t index, Use use) {
  char* const word = array.address(index);
  switch (array.word_bytes) {
    case 1: return use(reinterpret_cast<std::uint8_t*>(word));
    case 2: return use(reinterpret_cast<std::uint16_t*>(word));
    case 4: return use(reinterpret_cast<std::uint32_t*>(word));
    default: return use(reinterpret_cast<std::uint64_t*>(word));
  }
}

template <class Word>
__device__ Word repeated(std::uint8_t byte) {
  return static_cast<Word>(0x0101010101010101ULL * byte);
}

__global__ void poison_kernel(WordLayout array, std::uint8_t byte) {
  for (auto i = thread_index(); i < array.words; i += thread_count())
    with_word(array, i, [=]<class Word>(Word* word) { *word = repeated<Word>(byte); });
}

/// Clears the bit of each word that differs from the poison, and counts the bits that remain. Bit b
/// of mask m stands for word b x count + m, so that a warp's loads coalesce.
struct StillPoisoned {
  WordLayout array;
  std::uint8_t byte;
  std::uint32_t* masks;
  std::int64_t count;

  __device__ Sum operator()(std::int64_t mask) const {
    std::uint32_t poisoned = 0;
    for (int bit = 0; bit < kMaskBits && bit * count + mask < array.words; ++bit) {
      with_word(array, bit * count + mask, [&]<class Word>(const Word* word) {
        if (*word == repeated<Word>(byte)) poisoned |= 1U << bit;
      });
    }
    masks[mask] &= poisoned;
    return __popc(masks[mask]);
  }
};

void fill_with(std::span<const WordLayout> arrays, std::uint8_t byte) {
  for (const WordLayout& array : arrays)
    launch(poison_kernel, detail::sweep_grid(array.words), array, byte);
}

}  // namespace

int device_of(const void* memory) {
  api::PointerAttributes attributes{};
  const bool is_known = GPU_API(PointerGetAttributes)(&attributes, memory) == GPU_API(Success);
  static_cast<void>(GPU_API(GetLastError)());
  if (!is_known || attributes.devicePointer != memory)
    throw InputError("an output is not in memory that the GPU can write");
  return attributes.device;
}

void poison(std::span<const WordLayout> arrays) { fill_with(arrays, kPoisons.front()); }

void poison_alone(std::span<const WordLayout> arrays) {
  wait_for_device();
  poison(arrays);
  wait_for_device();
}

Check check_written(std::span<const WordLayout> arrays, const std::function<void()>& call_again) {
  std::vector<Buffer<std::uint32_t>> masks;
  for (const WordLayout& array : arrays)
    masks.emplace_back(divide_up(array.words, kMaskBits)).poison();

  Check check{.method = "each element of the outputs is written"};
  for (const WordLayout& array : arrays) check.values += array.words;
  for (const std::uint8_t byte : kPoisons) {
    if (byte != kPoisons.front()) {
      fill_with(arrays, byte);
      wait_for_device();
      call_again();
      wait_for_device();
    }
    check.mismatches = 0;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      const std::int64_t count = masks[i].size();
      check.mismatches += static_cast<std::int64_t>(
          sum(count, StillPoisoned{arrays[i], byte, masks[i].data(), count}));
    }
    if (check.mismatches == 0) break;
  }
  return check;
}

}  // namespace gpubench::gpu
