// Poisons arrays that a caller owns, and finds what a call then left unwritten.
#pragma once

#include <functional>
#include <span>

#include "common/base/strided_array.hpp"
#include "common/measure/check.hpp"

namespace gpubench::gpu {

/// The index of the GPU that can write this memory. Throws InputError if none can.
int device_of(const void* memory);

/// Sets every bit of each array, which makes a floating-point element NaN.
void poison(std::span<const WordLayout> arrays);

/// Like poison, but after the work in all streams and before any that follows.
void poison_alone(std::span<const WordLayout> arrays);

/// Checks that no word of the arrays still holds the poison. A right result may equal the poison,
/// as -1 does, so such words get other poisons, and `call_again` runs after each.
Check check_written(std::span<const WordLayout> arrays, const std::function<void()>& call_again);

}  // namespace gpubench::gpu
