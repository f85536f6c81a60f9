#include "tools/cli/run/stop_signal.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace gpubench {
namespace {

std::atomic<int> last_signal = 0;

/// The alarm ends a run that blocks while writing its outputs, as on a full pipe. A second signal
/// cannot be used to force the exit, because `timeout` always sends two.
void note_signal(int signal) {
  constexpr unsigned kLastResortSeconds = 30;
  if (last_signal.exchange(signal) != 0) return;
  std::signal(SIGALRM, [](int) { StopSignal::end_process(); });
  alarm(kLastResortSeconds);
}

}  // namespace

StopSignal::StopSignal() {
  last_signal = 0;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    previous_[i] = std::signal(kSignals[i], note_signal);
    // nohup ignores SIGHUP, and expects that to last.
    if (kSignals[i] == SIGHUP && previous_[i] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  }
}

StopSignal::~StopSignal() {
  alarm(0);
  for (std::size_t i = 0; i < kSignals.size(); ++i) std::signal(kSignals[i], previous_[i]);
}

int StopSignal::received() { return last_signal; }

void StopSignal::end_process() {
  const int signal = last_signal;
  std::signal(signal, SIG_DFL);
  static_cast<void>(std::raise(signal));
  // PID 1 in a container survives its own signal, so exit with the code that a shell would report.
  std::_Exit(128 + signal);
}

}  // namespace gpubench
