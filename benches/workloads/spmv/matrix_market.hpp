#pragma once

#include <string>

#include "benches/workloads/spmv/csr.hpp"

namespace gpubench {

/// Throws InputError with the file and the line. Memory grows with what has been read, and never by
/// what the header promises.
Csr read_matrix_market(const std::string& path);

}  // namespace gpubench
