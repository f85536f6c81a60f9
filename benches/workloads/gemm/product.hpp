#pragma once

#include <array>
#include <cstdint>

#include "common/base/random.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class GemmMethod : std::uint8_t { fp64, fp32, tf32, cutoff, split, streamed };
constexpr auto names_of(GemmMethod /*tag*/) {
  return std::array{"fp64", "fp32", "tf32", "cutoff", "split", "streamed"};
}

/// Uniform between -1 and 1. A wide input divides that by the square of another uniform number, so
/// that about 2 / (3 sqrt(t)) of its elements exceed t, up to 10^12.
struct GemmInput {
  RandomReals<double> uniform;
  RandomWords divisors;
  bool is_wide;

  constexpr double operator()(std::int64_t index) const {
    const double divisor = is_wide ? 1e-6 + divisors(index) * 0x1p-32 : 1;
    return uniform(index) / (divisor * divisor);
  }
};

/// C = A B, with all three n x n.
struct Product {
  GemmMethod method;
  std::int64_t n;
  bool has_wide_inputs;
  double threshold = 0;
  std::int64_t memory_limit = 0;
  double least_seconds = 0;  ///< The product's time at the GPU's peak rate.

  [[nodiscard]] GemmInput input(std::uint64_t seed, int which) const {
    return {{{seed, 2ULL * which}}, {seed, 2ULL * which + 1}, has_wide_inputs};
  }

  /// A long product uses `reset`, so it runs once per sample. That skips calibration and the
  /// warm-up launch before each set of samples.
  Timing measure(Harness& harness, const std::function<void()>& once,
                 const std::function<void()>& poison) const {
    constexpr double kLongSeconds = 0.05;
    return harness.measure(
        each_repeat([&](StreamRef) { once(); }), {.most_samples = 5},
        least_seconds > kLongSeconds ? Untimed{.reset = poison} : Untimed{.poison = poison});
  }
};

/// What a streamed product keeps on the device: two square tiles of C, and two panels each of A and
/// B.
struct StreamedTiles {
  std::int64_t side;
  std::int64_t depth;

  /// Returns the largest tiles that fit in `bytes` and divide n about evenly.
  static StreamedTiles within(std::int64_t bytes, std::int64_t n);
  [[nodiscard]] std::int64_t bytes() const { return 8 * (2 * side * side + 4 * side * depth); }
};

Outcome run_resident(Harness& harness, const Product& product);
Outcome run_streamed(Harness& harness, const Product& product);

}  // namespace gpubench
