#include "benches/compute/number_format.hpp"

#include <algorithm>
#include <cmath>

namespace gpubench {
namespace {

/// Subnormal numbers and zero get the minimum exponent.
int exponent_of(const NumberFormat& format, double value) {
  return value == 0 ? 1 - format.bias : std::max(std::ilogb(value), 1 - format.bias);
}

std::uint64_t encode(const NumberFormat& format, double value) {
  const int exponent = exponent_of(format, value);
  // The mantissa's leading one, where there is one, carries into the exponent's field.
  const auto mantissa =
      static_cast<std::uint64_t>(std::ldexp(std::abs(value), format.mantissa_bits - exponent));
  const std::uint64_t magnitude =
      (static_cast<std::uint64_t>(exponent + format.bias - 1) << format.mantissa_bits) + mantissa;
  const std::uint64_t sign = std::signbit(value) ? 1 : 0;
  const int sign_bit = format.exponent_bits + format.mantissa_bits;
  return (sign << sign_bit | magnitude) << (format.storage_bits - 1 - sign_bit);
}

}  // namespace

NumberFormat NumberFormat::of(Arithmetic type) {
  switch (type) {
    case Arithmetic::tensor_fp8: return {4, 3, 7, 8};
    case Arithmetic::fp16:
    case Arithmetic::tensor_fp16: return {5, 10, 15, 16};
    case Arithmetic::bf16:
    case Arithmetic::tensor_bf16: return {8, 7, 127, 16};
    case Arithmetic::tensor_tf32: return {8, 10, 127, 32};
    case Arithmetic::fp64:
    case Arithmetic::tensor_fp64: return {11, 52, 1023, 64};
    default: return {8, 23, 127, 32};
  }
}

double NumberFormat::round(double value) const {
  const int shift = mantissa_bits - exponent_of(*this, value);
  return std::ldexp(std::nearbyint(std::ldexp(value, shift)), -shift);
}

double NumberFormat::fma(double a, double b, double c) const {
  // A double holds the exact result for 16-bit operands, but not for 32-bit ones.
  if (storage_bits == 32)
    return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
  return round(std::fma(a, b, c));
}

std::vector<std::uint32_t> NumberFormat::pack(std::span<const double> values) const {
  std::vector<std::uint32_t> words((values.size() * storage_bits + 31) / 32);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint64_t bits = encode(*this, values[i]);
    const std::size_t position = i * storage_bits;
    words[position / 32] |= static_cast<std::uint32_t>(bits << position % 32);
    if (storage_bits == 64) words[position / 32 + 1] = bits >> 32;
  }
  return words;
}

std::vector<double> NumberFormat::random_values(RandomWords random, std::int64_t count) const {
  std::vector<double> values;
  for (std::int64_t i = 0; i < count; ++i) {
    const double unit = std::ldexp(random(3 * i), -32) + std::ldexp(random(3 * i + 1), -64);
    values.push_back(round((random(3 * i + 2) % 2 == 0 ? 1 : -1) * (1 + 7 * unit) / 8));
  }
  return values;
}

}  // namespace gpubench
