#pragma once

#include <string>

#include "benches/workloads/spmv/csr.hpp"

namespace gpubench {

/// Reads any kind of Matrix Market file, or NAME/NAME.mtx of a tar archive. A dense array's zeros
/// are dropped. Throws InputError with the file and the line. Until the whole file is validated,
/// memory grows only with what has been read.
Csr read_matrix_market(const std::string& path);

}  // namespace gpubench
