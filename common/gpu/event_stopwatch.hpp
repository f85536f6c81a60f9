#pragma once

#include <cstdint>
#include <memory>

#include "common/gpu/vendor.hpp"
#include "common/measure/sampling/backend.hpp"

namespace gpubench::gpu {

/// Whether this build holds code that the current device can run.
bool has_code_for_device();

/// A stopwatch on the current device, whose index is `device`.
std::unique_ptr<Stopwatch> make_event_stopwatch(int device, const Properties& properties,
                                                const Telemetry& telemetry);

}  // namespace gpubench::gpu
