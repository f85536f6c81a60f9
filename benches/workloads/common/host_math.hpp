// Linear algebra on the host's cores, by Eigen. This is the one file that compiles it.
#pragma once

#include <span>

#include "common/matrix_view.hpp"

namespace gpubench::host {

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
