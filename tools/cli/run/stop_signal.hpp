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

  /// The signal that came since the last one was made, or 0.
  static int received();

  /// Dies of the signal that was received, which is what stops a shell's loop too.
  [[noreturn]] static void end_process();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  std::array<void (*)(int), kSignals.size()> previous_{};
};

}  // namespace gpubench
