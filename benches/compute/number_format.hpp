// Emulates floating-point formats on the host, so that references do not depend on GPU arithmetic.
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

  /// Returns the format of the operands of a floating-point `type`.
  static NumberFormat of(Arithmetic type);

  /// Rounds to nearest, ties to even. Overflow is not handled, since no input comes near it.
  [[nodiscard]] double round(double value) const;
  /// a * b + c, rounded once.
  [[nodiscard]] double fma(double a, double b, double c) const;
  /// Encodes the values and packs them into words, as the GPU stores them.
  [[nodiscard]] std::vector<std::uint32_t> pack(std::span<const double> values) const;
  /// Each value has a random sign and mantissa, and a magnitude from 1/8 to 1.
  [[nodiscard]] std::vector<double> random_values(RandomWords random, std::int64_t count) const;
};

}  // namespace gpubench
