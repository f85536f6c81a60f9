// Linear algebra on the host's cores, by Eigen. This is the one file that compiles it.
#pragma once

#include <functional>
#include <span>

#include "common/base/matrix_view.hpp"

namespace gpubench::host {

/// Cuts [0, count) into a range for each thread, and calls `work(first, length)` on each. What a
/// call throws, such as std::bad_alloc, is thrown again on the caller's thread.
void in_parallel(std::int64_t count, const std::function<void(std::int64_t, std::int64_t)>& work);

/// c = a b
void multiply(MatrixView<double> a, MatrixView<double> b, MatrixView<double> c);

/// y = a x, and in `magnitudes` the 2-norm of each row's terms.
void multiply(CsrView<double> a, std::span<const double> x, std::span<double> y,
              std::span<double> magnitudes);

/// Overwrites b with the x of l x = b, for the lower triangle of l.
template <class T>
void solve_lower(MatrixView<T> l, MatrixView<T> b);

int thread_count();

}  // namespace gpubench::host
