#include "common/measure/sampling/batches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"

namespace gpubench {

double total_seconds(const Batch& batch) {
  double total = 0;
  for (const Sample& sample : batch.samples) total += sample.seconds;
  return total;
}

void check_against_host(const Batch& batch) {
  // The two clocks are separate crystals, and NTP may be slewing the host's.
  constexpr double kClockSkew = 1.02;
  for (const Sample& sample : batch.samples) {
    if (!std::isfinite(sample.seconds) || sample.seconds <= 0) {
      throw GpuError(fmt::format("the GPU's timer gave {} s for a sample", sample.seconds));
    }
  }
  if (total_seconds(batch) > kClockSkew * batch.host_seconds) {
    throw GpuError(
        fmt::format("the GPU's timer gave {:.3g} s for work that the host saw take {:.3g} s",
                    total_seconds(batch), batch.host_seconds));
  }
}

Summary summarize_seconds(std::span<const Batch> batches, std::int64_t repeats) {
  std::vector<double> seconds;
  for (const Batch& batch : batches) {
    for (const Sample& sample : batch.samples)
      seconds.push_back(sample.seconds / static_cast<double>(repeats));
  }
  return summarize(seconds);
}

Batch joined(std::span<const Batch> batches) {
  Batch all;
  for (const Batch& batch : batches) {
    all.samples.insert(all.samples.end(), batch.samples.begin(), batch.samples.end());
    all.host_seconds += batch.host_seconds;
    for (const std::string& reason : batch.throttle_reasons) {
      if (std::ranges::count(all.throttle_reasons, reason) == 0)
        all.throttle_reasons.push_back(reason);
    }
  }
  return all;
}

Sample mean_of(const Batch& batch) {
  double cycles = 0;
  double clocked_seconds = 0;
  for (const Sample& sample : batch.samples) {
    cycles += sample.seconds * sample.clock_hz.value_or(0);
    clocked_seconds += sample.clock_hz ? sample.seconds : 0;
  }
  return {total_seconds(batch) / static_cast<double>(batch.samples.size()),
          cycles > 0 ? std::optional(cycles / clocked_seconds) : std::nullopt};
}

}  // namespace gpubench
