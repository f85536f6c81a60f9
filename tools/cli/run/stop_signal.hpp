#pragma once

#include <array>
#include <csignal>

namespace gpubench {

/// While one lives, Ctrl-C, SIGTERM and SIGHUP ask the run to stop and do not end the process.
class StopSignal {
 public:
  StopSignal();
  ~StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

  /// The last signal received since the latest StopSignal was constructed, or 0.
  static int received();

  /// Ends the process by re-raising the received signal, so that a calling shell loop stops too.
  [[noreturn]] static void end_process();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  std::array<void (*)(int), kSignals.size()> previous_{};
};

}  // namespace gpubench
