// Sums and summaries of the samples in batches.
#pragma once

#include <span>

#include "common/measure/sampling/backend.hpp"
#include "common/measure/sampling/statistics.hpp"

namespace gpubench {

double total_seconds(const Batch& batch);

/// The time of one repeat, where each sample is of `repeats`.
Summary summarize_seconds(std::span<const Batch> batches, std::int64_t repeats);

/// With each throttle reason once.
Batch joined(std::span<const Batch> batches);

/// The mean time of a sample, and the mean clock over all that time.
Sample mean_of(const Batch& batch);

}  // namespace gpubench
