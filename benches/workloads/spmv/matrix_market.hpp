#pragma once

#include <string>

#include "benches/workloads/spmv/csr.hpp"

namespace gpubench {

/// Reads a file of any kind, or NAME/NAME.mtx of a tar archive. An array's zeros are left out.
/// Throws InputError with the file and the line. Until the whole file has been found sound, memory
/// grows only with what has been read.
Csr read_matrix_market(const std::string& path);

}  // namespace gpubench
