// The dense workloads' kernels and checks, on matrices that a test has made on the host.
#pragma once

#include <vector>

#include "benches/workloads/batched_gemm/shapes.hpp"
#include "benches/workloads/factor/batch.hpp"
#include "benches/workloads/gemm/product.hpp"

namespace gpubench::testing {

template <class T>
struct Factors {
  std::vector<T> matrices;
  std::vector<T> taus;
};

/// For QR and the bidiagonal form, without a solve.
template <class T>
Factors<T> reflect_on_gpu(const FactorJob& job, const std::vector<T>& matrices);

/// What `trsm` makes of this X.
template <class T>
Check check_solve(std::int64_t n, const std::vector<T>& l, const std::vector<T>& x,
                  RandomReals<T> b);

/// What `batched-gemm` makes of this C.
Check check_batch(const std::vector<Shape>& shapes, std::uint64_t seed,
                  const std::vector<double>& c);

std::vector<float> multiply_split(const Product& product, std::uint64_t seed);

/// What `gemm` makes of this C.
Check check_gemm(const Product& product, std::uint64_t seed, const std::vector<float>& c);

}  // namespace gpubench::testing
