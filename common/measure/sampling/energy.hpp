// Power and energy, from a counter that moves only about ten times a second.
#pragma once

#include <optional>
#include <string>

#include "common/base/fields.hpp"
#include "common/measure/sampling/backend.hpp"

namespace gpubench {

/// Time for the power to settle, and then some ten steps of the counter.
inline constexpr double kEnergySeconds = 1.4;

struct Energy {
  double joules = 0;
  double seconds = 0;
  double repeats = 0;  ///< Done in that time.

  [[nodiscard]] double watts() const { return joules / seconds; }
};

/// Taken from one step of the counter to a later one, so that no step is cut in two. Empty when the
/// counter is missing or hardly moved.
std::optional<Energy> energy_of(const SustainedRun& run, std::int64_t repeats_per_launch);

/// What `--energy` adds to a row whose repeat does `work`, and whose value is in `unit`.
Fields energy_metrics(const std::optional<Energy>& energy, std::optional<double> idle_watts,
                      double work, const std::string& unit);

}  // namespace gpubench
