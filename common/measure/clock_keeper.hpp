// Keeps one row's load from showing in the next. The power limit moves the clock for some tenths of
// a second after the load that met it, down and sometimes up.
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
  /// Before the first row it brings the clock up, and later it waits for the clock to come back.
  /// A row that `settles` needs that only for its burst.
  void before_row(Harness& harness, bool settles);

  /// Takes from `timing` a power cap that is only left over from an earlier row.
  void after_row(Timing& timing);

  [[nodiscard]] bool may_have_inherited_clock(const Timing& timing) const;
  [[nodiscard]] bool is_at_rest(std::optional<double> clock_hz) const;
  void rest(Harness& harness, bool settles);

  double rated_hz_;
  bool has_started_ = false;
  std::optional<double> rested_hz_;  ///< Under a light load.
  bool needs_rest_ = false;
  bool load_was_long_ = false;
  /// A small card meets its limit in nearly every row, and a run on it must still end soon.
  double spare_seconds_ = 4;
};

}  // namespace gpubench
