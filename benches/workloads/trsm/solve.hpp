#pragma once

#include <array>
#include <cstdint>

#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class TrsmKernel : std::uint8_t { tiled, vendor, gemm };
constexpr auto names_of(TrsmKernel /*tag*/) { return std::array{"tiled", "vendor", "gemm"}; }

/// L X = B, with all three n x n.
struct Solve {
  TrsmKernel kernel;
  Arithmetic type;
  std::int64_t n;
  std::int64_t tile = 0;
  bool diagonal_on_host = false;
  double gpu_seconds = 0;  ///< Estimated from the roofline.

  /// The k of an n x n GEMM that has as many operations as the solve.
  [[nodiscard]] std::int64_t gemm_depth() const { return (n + 1) / 2; }
};

Outcome run_solve(Harness& harness, const Solve& solve);

}  // namespace gpubench
