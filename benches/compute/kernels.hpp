// The kernels of `compute`. In both, every repeat starts from the same values and must give the
// same bits. So one repeat is compared with a reference, and an integer checksum covers the rest.
#pragma once

#include <cstdint>

#include "common/measure/benchmark.hpp"

namespace gpubench {

/// Samples are long enough that launch overhead is negligible, even at 99% of the peak.
inline constexpr Sampling kComputePace{.sample_seconds = 5e-3, .most_samples = 15};

/// Near the power limit, the clock depends on what ran just before.
inline constexpr double kPowerVariability = 0.06;

inline constexpr int kFmaThreads = 1024;
inline constexpr int kFmaStepsPerRepeat = 2048;

/// Independent FMA chains hide the instruction latency. A 16-bit instruction advances two chains.
constexpr int fma_chains_per_thread(Arithmetic type) {
  return type == Arithmetic::fp16 || type == Arithmetic::bf16 ? 16 : 8;
}

Outcome run_fma(Harness& harness, Arithmetic type, std::int64_t blocks);

/// Sets the outcome's `work`, which depends on the MMA instruction that the GPU turns out to have.
Outcome run_matrix(Harness& harness, Arithmetic type, std::int64_t blocks);

}  // namespace gpubench
