#include "tools/cli/run/stop_signal.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace gpubench {
namespace {

std::atomic<int> last_signal = 0;

/// The alarm ends a run that cannot even write its outputs, as to a full pipe. A second signal
/// cannot serve for that, as `timeout` sends two.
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
  // The first process of a container cannot die of its own signal. This is how a shell reports one.
  std::_Exit(128 + signal);
}

}  // namespace gpubench
