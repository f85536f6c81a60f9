// Keeps one row's load from affecting the next. After a load reaches the power limit, the SM clock
// stays low, or sometimes high, for some tenths of a second.
#pragma once

#include <optional>

#include "common/measure/benchmark.hpp"

namespace gpubench {

class ClockKeeper {
 public:
  explicit ClockKeeper(const Device& device)
      : rated_hz_(static_cast<double>(device.reported.clock_hz)) {}

  /// Runs a row at a clock that no earlier row has moved.
  Outcome run_row(Harness& harness, const Case& row);

 private:
  /// Warms the GPU up before the first row, and waits for the clock to recover before later ones. A
  /// power-limited row (`is_power_limited`) needs a recovered clock only for its initial burst.
  void before_row(Harness& harness, bool is_power_limited);

  /// Removes a power-cap throttle reason from `timing` if it is left over from an earlier row.
  void after_row(Timing& timing);

  [[nodiscard]] bool may_have_inherited_clock(const Timing& timing) const;
  [[nodiscard]] bool is_at_rest(std::optional<double> clock_hz) const;
  void rest(Harness& harness, bool is_power_limited);

  double rated_hz_;
  bool has_started_ = false;
  std::optional<double> resting_hz_;  ///< The SM clock under a light load.
  bool needs_rest_ = false;
  bool load_was_long_ = false;
  /// The time left for waiting. It is bounded, as a small card hits its power limit in most rows.
  double wait_budget_seconds_ = 4;
};

}  // namespace gpubench
