#include "common/measure/sampling/energy.hpp"

namespace gpubench {

std::optional<Energy> energy_of(const SustainedRun& run, std::int64_t repeats_per_launch) {
  constexpr double kSettlingSeconds = 0.25;
  constexpr std::size_t kFewestSteps = 4;
  std::vector<EnergyReading> steps;
  for (std::size_t i = 1; i < run.readings.size(); ++i) {
    const EnergyReading& reading = run.readings[i];
    const bool settled = reading.seconds - run.readings.front().seconds >= kSettlingSeconds;
    if (settled && reading.joules != run.readings[i - 1].joules) steps.push_back(reading);
  }
  if (steps.size() < kFewestSteps || steps.back().joules <= steps.front().joules)
    return std::nullopt;
  const double seconds = steps.back().seconds - steps.front().seconds;
  return Energy{
      .joules = steps.back().joules - steps.front().joules,
      .seconds = seconds,
      .repeats = static_cast<double>(run.launches * repeats_per_launch) * seconds / run.seconds};
}

Fields energy_metrics(const std::optional<Energy>& energy, std::optional<double> idle_watts,
                      double work, const std::string& unit) {
  std::string per_work = "joules_per_op";
  if (unit == "B/s") per_work = "joules_per_byte";
  if (unit == "FLOP/s") per_work = "joules_per_flop";
  const Energy known = energy.value_or(Energy{});
  const auto if_known = [&](double value) { return energy ? Value(value) : Value(); };
  return {{"watts", if_known(known.watts())},
          {"idle_watts", or_null(idle_watts)},
          {"joules", if_known(known.joules)},
          {"energy_seconds", if_known(known.seconds)},
          {per_work, if_known(known.joules / (known.repeats * work))},
          {"energy_reason",
           energy ? Value() : "the GPU's energy counter is missing or did not advance"}};
}

}  // namespace gpubench
