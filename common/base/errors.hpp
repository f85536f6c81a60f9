#pragma once

#include <stdexcept>

namespace gpubench {

/// Bad usage, a bad input file or an unwritable output. The message is one line for the user.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// There is no GPU that this program can run on.
struct NoGpuError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A GPU call failed, or the GPU gave a time that cannot be true.
struct GpuError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A case found out while running that it cannot be measured. Its row is skipped.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace gpubench
