#pragma once

#include <memory>

#include "common/measure/sampling/backend.hpp"

namespace gpubench::gpu {

/// The back end that this program was built for. It does not touch the driver until first used.
std::unique_ptr<Backend> make_backend();

/// This thread's current GPU, which other libraries in the process may have chosen.
int selected_device();

/// Runs `work` with another GPU as the current one.
void on_device(int index, const std::function<void()>& work);

}  // namespace gpubench::gpu
