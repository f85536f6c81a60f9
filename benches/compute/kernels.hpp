// The kernels of `compute`. In both, every repeat starts from the same values and must end in the
// same bits. So the host checks one repeat's result, and an integer sum of those bits vouches for
// the rest.
#pragma once

#include <cstdint>

#include "common/measure/benchmark.hpp"

namespace gpubench {

/// Long enough that a launch's start is lost in it, even at 99% of the peak.
inline constexpr Pace kComputePace{.sample_seconds = 5e-3, .most_samples = 15};

/// Near the power limit, the clock depends on what ran just before.
inline constexpr double kPowerVariability = 0.06;

inline constexpr int kFmaThreads = 1024;
inline constexpr int kFmaStepsPerRepeat = 2048;

/// Enough to hide the latency. A 16-bit instruction takes two chains.
constexpr int fma_chains_per_thread(Arithmetic type) {
  return type == Arithmetic::fp16 || type == Arithmetic::bf16 ? 16 : 8;
}

Outcome run_fma(Harness& harness, Arithmetic type, std::int64_t blocks);

/// The instruction, and with it the work, is known only on the GPU, so the outcome gives it.
Outcome run_matrix(Harness& harness, Arithmetic type, std::int64_t blocks);

}  // namespace gpubench
