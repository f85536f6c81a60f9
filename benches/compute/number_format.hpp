// Floating-point formats on the host, so that references do not rest on the GPU's own arithmetic.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/base/random.hpp"
#include "common/device/architecture.hpp"

namespace gpubench {

struct NumberFormat {
  int exponent_bits;
  int mantissa_bits;
  int bias;
  int storage_bits;  ///< tf32 leaves the low bits of its word empty.

  /// Of a floating-point type's operands.
  static NumberFormat of(Arithmetic type);

  /// To the nearest value of the format, ties to even. Nothing here comes near overflow.
  [[nodiscard]] double round(double value) const;
  /// a * b + c, rounded once.
  [[nodiscard]] double fma(double a, double b, double c) const;
  /// Values of the format, side by side as the GPU stores them.
  [[nodiscard]] std::vector<std::uint32_t> pack(std::span<const double> values) const;
  /// With either sign, a random mantissa, and a size from 1/8 to 1.
  [[nodiscard]] std::vector<double> random_values(RandomWords random, std::int64_t count) const;
};

}  // namespace gpubench
