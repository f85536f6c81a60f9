// What a tracer saw the GPU run, and the times of calls that follow from it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench {

/// A kernel, copy or memset, in any stream.
struct Activity {
  std::string name;
  double start = 0;
  double end = 0;
  std::int64_t device = 0;
};
using Activities = std::vector<Activity>;

/// One kernel's part in a call.
struct KernelTime {
  std::string name;
  std::int64_t launches = 0;
  double seconds = 0;  ///< For all its launches in one call.
  double share = 0;    ///< Of the sum over the call's kernels.
};

struct SplitTrace {
  std::vector<Activities> calls;
  Activities between;  ///< What ran outside the calls.
};

/// Splits a trace into `count` calls, each between two kernels whose names contain `marker`. Times
/// are converted to seconds, given that `span_seconds` passed from the first marker to the last.
/// Throws CannotRun if work ran on another GPU, or outlasted its call.
SplitTrace split_into_calls(Activities trace, std::string_view marker, int count,
                            double span_seconds);

/// The time in which at least one of the activities ran. They must be sorted by their start.
double busy_seconds(const Activities& call);

/// Each kernel's median time in a call, longest first.
std::vector<KernelTime> kernel_times(std::span<const Activities> calls);

}  // namespace gpubench
