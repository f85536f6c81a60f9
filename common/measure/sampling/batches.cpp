#include "common/measure/sampling/batches.hpp"

#include <algorithm>

namespace gpubench {

double total_seconds(const Batch& batch) {
  double total = 0;
  for (const Sample& sample : batch.samples) total += sample.seconds;
  return total;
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
