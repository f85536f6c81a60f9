// Sums and summaries of the samples in batches.
#pragma once

#include <span>

#include "common/measure/sampling/backend.hpp"
#include "common/measure/sampling/statistics.hpp"

namespace gpubench {

double total_seconds(const Batch& batch);

/// Throws GpuError for a time that is not positive, or longer than the host saw.
void check_against_host(const Batch& batch);

/// Statistics of the time per repeat, given that each sample ran `repeats` repeats.
Summary summarize_seconds(std::span<const Batch> batches, std::int64_t repeats);

/// Concatenates the batches, listing each throttle reason once.
Batch joined(std::span<const Batch> batches);

/// The mean time of a sample, and the mean clock over all that time.
Sample mean_of(const Batch& batch);

}  // namespace gpubench
