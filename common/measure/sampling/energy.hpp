// Power and energy, from a counter that moves only about ten times a second.
#pragma once

#include <optional>
#include <string>

#include "common/base/fields.hpp"
#include "common/measure/sampling/backend.hpp"

namespace gpubench {

/// An energy run lasts long enough for the power to settle, plus about ten counter updates.
inline constexpr double kEnergySeconds = 1.4;

struct Energy {
  double joules = 0;
  double seconds = 0;
  double repeats = 0;  ///< The repeats completed in `seconds`.

  [[nodiscard]] double watts() const { return joules / seconds; }
};

/// Measures from one counter update to a later one, so that no interval is counted in part. Empty
/// if the counter is missing or updated too few times.
std::optional<Energy> energy_of(const SustainedRun& run, std::int64_t repeats_per_launch);

/// What `--energy` adds to a row whose repeat does `work`, and whose value is in `unit`.
Fields energy_metrics(const std::optional<Energy>& energy, std::optional<double> idle_watts,
                      double work, const std::string& unit);

}  // namespace gpubench
