#pragma once

#include <cstdint>

namespace gpubench {

/// Seeded random words that host and device can compute for any index, in a few instructions. So
/// inputs of any size are made and checked on the GPU, and never pass through host memory.
class RandomWords {
 public:
  /// Each `stream` of a seed is an unrelated sequence.
  constexpr RandomWords(std::uint64_t seed, std::uint64_t stream)
      : start_(scramble(scramble(seed + 1) + stream)) {}

  constexpr std::uint32_t operator()(std::int64_t index) const {
    return static_cast<std::uint32_t>(scramble(start_ + index) >> 32);
  }

 private:
  static constexpr std::uint64_t scramble(std::uint64_t x) {
    x *= 0x9e3779b97f4a7c15;
    return (x ^ (x >> 32)) * 0xd6e8feb86659fd93;
  }

  std::uint64_t start_;
};

/// Random numbers, uniform between -1 and 1, that use the full precision of T.
template <class T>
struct RandomReals {
  RandomWords words;

  constexpr T operator()(std::int64_t index) const {
    const double fraction = words(2 * index + 1) * 0x1p-32;
    return static_cast<T>((words(2 * index) + fraction) * 0x1p-31 - 1);
  }
};

}  // namespace gpubench
