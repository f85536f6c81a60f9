// Fills, sums and checks arrays on the device. Each takes a function from an index to a value, so
// that no second copy of a large array is ever needed.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "common/base/rounding.hpp"
#include "common/gpu/buffer.hpp"
#include "common/gpu/launch.cuh"
#include "common/gpu/primitives.cuh"
#include "common/measure/check.hpp"

namespace gpubench::gpu {

/// An expected value with an absolute tolerance.
struct Near {
  double value;
  double tolerance;

  __device__ bool operator==(double actual) const { return fabs(actual - value) <= tolerance; }
  __device__ explicit operator double() const { return value; }
};

template <class T>
struct Constant {
  T value;
  __device__ T operator()(std::int64_t /*index*/) const { return value; }
};

/// Expected values that repeat with a period, as when all blocks do the same work.
template <class T>
struct Repeating {
  explicit Repeating(const Buffer<T>& period) : values(period.data()), count(period.size()) {}
  __device__ T operator()(std::int64_t index) const { return values[index % count]; }

  const T* values;
  std::int64_t count;
};

namespace detail {

inline Grid sweep_grid(std::int64_t count) {
  constexpr std::int64_t kThreads = 256;
  constexpr std::int64_t kMostBlocks = 16384;
  return {std::clamp<std::int64_t>(divide_up(count, kThreads), 1, kMostBlocks), kThreads};
}

template <class T, class ValueAt>
__global__ void fill_kernel(T* data, std::int64_t count, ValueAt value_at) {
  for (auto i = thread_index(); i < count; i += thread_count()) data[i] = value_at(i);
}

template <class T, class ValueAt>
__global__ void sum_kernel(T* total, std::int64_t count, ValueAt value_at) {
  T sum = 0;
  for (auto i = thread_index(); i < count; i += thread_count()) sum += value_at(i);
  sum = warp_sum(sum);
  if (threadIdx.x % kWarpSize == 0) atomicAdd(total, sum);
}

/// Compares bit patterns as integers: non-negative doubles keep their order, and NaN is largest.
template <class ValueAt>
__global__ void largest_kernel(Sum* largest, std::int64_t count, ValueAt value_at) {
  Sum bits = 0;
  for (auto i = thread_index(); i < count; i += thread_count())
    bits = std::max(bits, bit_cast<Sum>(fabs(static_cast<double>(value_at(i)))));
  if (bits > *largest) atomicMax(largest, bits);
}

template <class ValueAt>
struct Within {
  ValueAt value_at;
  double tolerance;

  __device__ Near operator()(std::int64_t index) const { return {value_at(index), tolerance}; }
};

struct Findings {
  Sum mismatches = 0;
  Sum first = std::numeric_limits<Sum>::max();
  double expected = 0;
  double actual = 0;
};

template <class T, class ValueAt>
__global__ void compare_kernel(const T* data, std::int64_t count, ValueAt expected_at,
                               Findings* findings) {
  Sum mismatches = 0;
  for (auto i = thread_index(); i < count; i += thread_count()) {
    if (expected_at(i) == data[i]) continue;
    if (mismatches++ == 0) atomicMin(&findings->first, static_cast<Sum>(i));
  }
  if (mismatches > 0) atomicAdd(&findings->mismatches, mismatches);
}

template <class T, class ValueAt>
__global__ void describe_kernel(const T* data, ValueAt expected_at, Findings* findings) {
  const auto index = static_cast<std::int64_t>(findings->first);
  findings->expected = static_cast<double>(expected_at(index));
  findings->actual = static_cast<double>(data[index]);
}

}  // namespace detail

template <template <class> class AnyBuffer, class T, class ValueAt>
void fill(const AnyBuffer<T>& buffer, ValueAt value_at) {
  launch(detail::fill_kernel<T, ValueAt>, detail::sweep_grid(buffer.size()), buffer.data(),
         buffer.size(), value_at);
}

/// The sum of `count` words, modulo 2^64, or of doubles.
template <class T = Sum, class ValueAt>
T sum(std::int64_t count, ValueAt value_at) {
  const Buffer<T> total(1);
  total.clear();
  launch(detail::sum_kernel<T, ValueAt>, detail::sweep_grid(count), total.data(), count, value_at);
  return total.download().front();
}

/// The largest magnitude of `count` numbers, or NaN if one of them is.
template <class ValueAt>
double largest(std::int64_t count, ValueAt value_at) {
  const Buffer<Sum> bits(1);
  bits.clear();
  launch(detail::largest_kernel<ValueAt>, detail::sweep_grid(count), bits.data(), count, value_at);
  return std::bit_cast<double>(bits.download().front());
}

/// Compares the whole buffer with `expected_at`, exactly unless that returns Near. NaN always
/// fails.
template <class T, class ValueAt>
Check check_equal(const std::string& method, const Buffer<T>& buffer, ValueAt expected_at) {
  const Buffer<detail::Findings> findings(std::vector<detail::Findings>(1));
  launch(detail::compare_kernel<T, ValueAt>, detail::sweep_grid(buffer.size()), buffer.data(),
         buffer.size(), expected_at, findings.data());
  Check check{.method = method,
              .values = buffer.size(),
              .mismatches = static_cast<std::int64_t>(findings.download().front().mismatches)};
  if (check.mismatches > 0) {
    launch(detail::describe_kernel<T, ValueAt>, {}, buffer.data(), expected_at, findings.data());
    const detail::Findings found = findings.download().front();
    check.first_mismatch = {static_cast<std::int64_t>(found.first), found.expected, found.actual};
  }
  return check;
}

/// Like check_equal, with one absolute tolerance for all elements.
template <class T, class ValueAt>
Check check_near(const std::string& method, const Buffer<T>& buffer, ValueAt expected_at,
                 double tolerance) {
  return check_equal(method, buffer, detail::Within<ValueAt>{expected_at, tolerance});
}

}  // namespace gpubench::gpu
