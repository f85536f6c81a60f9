// What host and device code both know about the arithmetic types.
#pragma once

#include <cstdint>
#include <type_traits>

#include "common/device/architecture.hpp"
#include "common/gpu/words.hpp"

namespace gpubench::gpu {

constexpr int storage_bits(Arithmetic type) {
  switch (type) {
    case Arithmetic::tensor_fp8: return 8;
    case Arithmetic::fp16:
    case Arithmetic::bf16:
    case Arithmetic::tensor_fp16:
    case Arithmetic::tensor_bf16: return 16;
    case Arithmetic::fp64:
    case Arithmetic::tensor_fp64: return 64;
    default: return 32;
  }
}

/// Two numbers side by side, because some types reach their full rate only in pairs.
template <Arithmetic Type>
using Pair = Words<2 * storage_bits(Type)>;

template <Arithmetic Type>
using Accumulator = std::conditional_t<Type == Arithmetic::tensor_fp64, double, float>;

/// One step of a matrix unit: `threads` together add A (m x k) times B (k x n) to their
/// accumulators. A is stored by rows and B by columns, packed. All zero where the build has no such
/// instruction.
struct MatrixShape {
  int m = 0;
  int n = 0;
  int k = 0;
  int threads = 0;
  char instruction[12] = {};
  /// 1 if the chip has a faster instruction than this build uses. It is an int, because a bool
  /// would leave uninitialised padding.
  int has_faster_instruction = 0;
  /// CDNA 3's fp8 has an exponent bias of 8, not 7.
  int extra_bias = 0;
};

struct MatrixPlace {
  int row;
  int column;
};

}  // namespace gpubench::gpu
