#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace gpubench {

/// Starts a thread that ends a run which does not stop, as when the GPU hangs. If the thread still
/// exists `grace` after a stop signal, it calls `save` and ends the process by that signal.
/// Destroying it waits for `save`, so the run and the watchdog never both write the outputs.
std::jthread start_watchdog(std::chrono::milliseconds grace, std::function<void()> save);

}  // namespace gpubench
