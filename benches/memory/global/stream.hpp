// Streams through whole arrays of random 32-bit words. Integer arithmetic moves the same bytes as
// floating point, and lets every check be exact: one lost element in a billion shows.
//
//   read   sum += a       copy   c = a         add    c = a + b       dot   sum += a * b
//   write  c = random     scale  c = s * a     triad  c = a + s * b
#pragma once

#include <array>
#include <cstdint>

#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class StreamMode : std::uint8_t { read, write, copy, scale, add, triad, dot };
constexpr auto names_of(StreamMode /*tag*/) {
  return std::array{"read", "write", "copy", "scale", "add", "triad", "dot"};
}

constexpr bool reads_a(StreamMode mode) { return mode != StreamMode::write; }
constexpr bool reads_b(StreamMode mode) {
  return mode == StreamMode::add || mode == StreamMode::triad || mode == StreamMode::dot;
}
constexpr bool writes_c(StreamMode mode) {
  return mode != StreamMode::read && mode != StreamMode::dot;
}
constexpr int arrays_of(StreamMode mode) {
  return (reads_a(mode) ? 1 : 0) + (reads_b(mode) ? 1 : 0) + (writes_c(mode) ? 1 : 0);
}

struct Stream {
  StreamMode mode = StreamMode::read;
  int bits = 128;
  std::int64_t elements = 0;  ///< Length of each array, in elements of `bits` bits.
  std::int64_t shared_bytes_per_multiprocessor = 0;
};

Outcome run_stream(Harness& harness, const Stream& stream);

}  // namespace gpubench
