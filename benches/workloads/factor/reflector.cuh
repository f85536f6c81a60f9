// Householder reflectors. A vector is used unscaled where its squares cannot overflow or underflow,
// and is otherwise scaled to about 1, as in LAPACK's xNRM2 and xLARFG. Scaling changes only beta.
#pragma once

#include "benches/workloads/factor/team.cuh"

namespace gpubench {

/// I - tau v v^T, which takes a vector to (beta, 0, ...). v is 1, and then the vector's tail times
/// `scale`.
template <class T>
struct Reflector {
  __device__ Reflector(T head, T tail_squares) : beta(head) {
    if (tail_squares == 0) return;
    const T squares = head * head + tail_squares;
    const T inverse = -copysign(rsqrt(squares), head);
    beta = squares * inverse;
    tau = 1 - head * inverse;
    scale = 1 / (head - beta);
  }

  /// Returns tau v^T x, from the first element of x and the dot product of the two vectors' tails.
  [[nodiscard]] __device__ T share(T head, T tails) const { return tau * (head + scale * tails); }

  T beta;
  T tau = 0;
  T scale = 0;
};

/// Values between this bound and its inverse multiply and divide without overflow or underflow.
template <class T>
inline constexpr T kMaxSafeMagnitude = static_cast<T>(sizeof(T) == 4 ? 0x1p40 : 0x1p400);

template <class T>
__device__ bool is_in_safe_range(T size) {
  return size >= 1 / kMaxSafeMagnitude<T> && size <= kMaxSafeMagnitude<T>;
}

/// Copies a vector, divided by the power of two that brings its largest element near 1, and returns
/// the exponent. Each calling thread writes the whole copy with identical values, so no barrier is
/// needed and threads may diverge.
template <class T, class ElementAt>
__device__ int rescale(int length, ElementAt element_at, T* copy) {
  T largest = 0;
#pragma unroll 1
  for (int i = 0; i < length; ++i) largest = fmax(largest, fabs(element_at(i)));
  const int exponent = largest > 0 ? ilogb(largest) : 0;
#pragma unroll 1
  for (int i = 0; i < length; ++i) copy[i] = ldexp(element_at(i), -exponent);
  return exponent;
}

/// Calls `visit` for each i in [first, end). Rare paths use Unroll = 1, which saves registers.
template <int Unroll, class Visit>
__device__ void for_range(int first, int end, Visit visit) {
#pragma unroll Unroll
  for (int i = first; i < end; ++i) visit(i);
}

/// Reflects a matrix in shared memory so that row or column `k` is zero after element `head`, and
/// applies the same reflector to all later rows or columns. Returns tau.
template <class T, class At>
__device__ T reflect_lines(Team<T>& team, int k, int head, At at) {
  const int n = team.n;
  const bool is_later = team.lane > k && team.lane < n;
  const bool is_in_line = team.lane >= head && team.lane < n;
  const int mine = std::min(team.lane, n - 1);
  T* const copy = team.next_line();
  T squares = 0;
  T tails = 0;
  const auto add = [&](int i, T theirs) {
    squares += theirs * theirs;
    if (is_later) tails += at(mine, i) * theirs;
  };
  for_range<4>(head + 1, n, [&](int i) { add(i, at(k, i)); });
  // Reflections mix rows and columns, so what underflows next to a line of moderate magnitude is
  // smaller than that line's rounding error anyway.
  const bool is_safe = is_in_safe_range(at(k, head) * at(k, head) + squares) &&
                       (!is_later || fabs(at(mine, head)) + fabs(tails) <= kMaxSafeMagnitude<T>);
  T first = at(k, head);
  int exponent = 0;
  if (!is_safe) {
    exponent = rescale(n - head, [&](int i) { return at(k, head + i); }, copy + head);
    first = copy[head];
    squares = tails = 0;
    for_range<1>(head + 1, n, [&](int i) { add(i, copy[i]); });
  }
  Reflector<T> reflector(first, squares);
  if (exponent != 0) reflector.beta = ldexp(reflector.beta, exponent);
  if (is_later) {
    const T share = reflector.share(at(mine, head), tails);
    const T factor = share * reflector.scale;
    at(mine, head) -= share;
    if (is_safe) {
      for_range<4>(head + 1, n, [&](int i) { at(mine, i) -= factor * at(k, i); });
    } else {
      for_range<1>(head + 1, n, [&](int i) { at(mine, i) -= factor * copy[i]; });
    }
  }
  T element = reflector.beta;
  if (is_in_line && mine != head) element = (is_safe ? at(k, mine) : copy[mine]) * reflector.scale;
  __syncthreads();
  if (is_in_line) at(k, mine) = element;
  return reflector.tau;
}

}  // namespace gpubench
