// Included by common/gpu/arithmetic.cuh.
#pragma once

namespace gpubench::gpu {

template <Arithmetic Type>
#if __CUDA_ARCH__ >= 800
inline constexpr bool kHasFma = true;
#elif __CUDA_ARCH__ >= 530
inline constexpr bool kHasFma = Type != Arithmetic::bf16;
#else
inline constexpr bool kHasFma = storage_bits(Type) > 16;
#endif

template <Arithmetic Type>
__device__ Pair<Type> fma(Pair<Type> a, Pair<Type> b, Pair<Type> c) {
  if constexpr (Type == Arithmetic::fp16) {
    asm("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(c.word[0]) : "r"(a.word[0]), "r"(b.word[0]));
    return c;
  } else if constexpr (Type == Arithmetic::bf16) {
    asm("fma.rn.bf16x2 %0, %1, %2, %0;" : "+r"(c.word[0]) : "r"(a.word[0]), "r"(b.word[0]));
    return c;
  } else if constexpr (Type == Arithmetic::int32) {
    // Inline PTX keeps the compiler from folding a chain of multiply-adds into fewer instructions.
    for (int i = 0; i < 2; ++i) {
      asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(c.word[i]) : "r"(a.word[i]), "r"(b.word[i]));
    }
    return c;
  } else {
    using Two = std::conditional_t<Type == Arithmetic::fp32, float2, double2>;
    const auto x = bit_cast<Two>(a);
    const auto y = bit_cast<Two>(b);
    const auto z = bit_cast<Two>(c);
    return bit_cast<Pair<Type>>(Two{::fma(x.x, y.x, z.x), ::fma(x.y, y.y, z.y)});
  }
}

}  // namespace gpubench::gpu
