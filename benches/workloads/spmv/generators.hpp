// Square sparse matrices. The seed gives values and columns; the rows' lengths are fixed, so that a
// matrix's size is known when it is planned.
#pragma once

#include <array>
#include <cstdint>

#include "benches/workloads/spmv/csr.hpp"

namespace gpubench {

enum class Generator : std::uint8_t { stencil, banded, power_law, circuit };
constexpr auto names_of(Generator /*tag*/) {
  return std::array{"stencil", "banded", "power-law", "circuit"};
}

inline constexpr std::int64_t kMostGeneratedRows = 60'000'000;

std::int64_t usual_rows(Generator generator);
CsrSize generated_size(Generator generator, int rows);
Csr generate(Generator generator, int rows, std::uint64_t seed);

}  // namespace gpubench
