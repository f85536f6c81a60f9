#pragma once

#include <memory>

#include "common/measure/sampling/backend.hpp"

namespace gpubench::gpu {

/// The back end that this program was built for. It does not touch the driver until first used.
std::unique_ptr<Backend> make_backend();

}  // namespace gpubench::gpu
