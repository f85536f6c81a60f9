#include "tools/cli/run/watchdog.hpp"

#include <condition_variable>
#include <mutex>
#include <new>
#include <system_error>
#include <utility>

#include "tools/cli/run/stop_signal.hpp"

namespace gpubench {
namespace {

/// False if the thread was told to stop before the time was up.
bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace

std::jthread start_watchdog(std::chrono::milliseconds grace, std::function<void()> save) try {
  return std::jthread([grace, save = std::move(save)](const std::stop_token& stop) {
    // A signal handler may not notify a condition variable, so the thread polls.
    constexpr std::chrono::milliseconds kPoll{100};
    while (StopSignal::received() == 0) {
      if (!sleep_for(kPoll, stop)) return;
    }
    if (!sleep_for(grace, stop)) return;
    save();
    StopSignal::end_process();
  });
} catch (const std::system_error&) {
  // There was not enough memory for the thread's stack.
  throw std::bad_alloc();
}

}  // namespace gpubench
