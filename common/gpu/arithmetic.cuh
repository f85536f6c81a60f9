// The arithmetic instructions. Each vendor's headers define:
//
//   kHasFma<Type>, fma<Type>(a, b, c)   a * b + c on a Pair, rounded once
//   MatrixUnit<Type>                    shape(); a constructor that loads A and B, called by the
//                                       whole block; multiply(accumulators, steps), with steps a
//                                       multiple of 8; and place(i), where accumulator i belongs
#pragma once

#include "common/gpu/arithmetic.hpp"
#include "common/gpu/primitives.cuh"

namespace gpubench::gpu {

/// Each vendor's header specialises this for the types that the target architecture supports.
template <Arithmetic Type>
struct MatrixUnit {
  static constexpr MatrixShape shape() { return {}; }
};

}  // namespace gpubench::gpu

#ifdef __HIP_PLATFORM_AMD__
#include "common/gpu/amd/fma.cuh"
#include "common/gpu/amd/matrix.cuh"
#else
#include "common/gpu/nvidia/fma.cuh"
#include "common/gpu/nvidia/matrix.cuh"
#endif
