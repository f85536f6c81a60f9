#pragma once

#include <cstdint>
#include <type_traits>

namespace gpubench::gpu {

/// The 64-bit integer type that the atomic and shuffle intrinsics take.
using Sum = unsigned long long;

/// What one access of `Bits` moves. The alignment lets the compiler use a single instruction.
template <int Bits>
struct alignas(Bits / 8) Words {
  using Word = std::conditional_t<Bits == 8, std::uint8_t,
                                  std::conditional_t<Bits == 16, std::uint16_t, std::uint32_t>>;
  static constexpr int kCount = Bits / 8 / sizeof(Word);
  Word word[kCount];
};

}  // namespace gpubench::gpu
