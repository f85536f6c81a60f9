#include "common/measure/sampling/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "common/base/errors.hpp"
#include "common/measure/sampling/statistics.hpp"

namespace gpubench {

SplitTrace split_into_calls(Activities trace, std::string_view marker, int count,
                            double span_seconds) {
  const auto is_marker = [&](const Activity& each) {
    return each.name.find(marker) != std::string::npos;
  };
  std::ranges::stable_sort(trace, {}, &Activity::start);
  Activities markers;
  std::ranges::copy_if(trace, std::back_inserter(markers), is_marker);
  if (std::ssize(markers) != 2 * std::int64_t{count})
    throw CannotRun(
        "the trace is incomplete: stop other profilers, and other threads that use the GPU");

  // Another profiler may have set the tracer's clock, as PyTorch's does, so its unit is unknown.
  const double origin = markers.front().start;
  const double scale = span_seconds / (markers.back().start - origin);
  SplitTrace split{std::vector<Activities>(count)};
  std::size_t passed = 0;
  for (Activity& each : trace) {
    if (each.device != markers.front().device) {
      throw CannotRun(fmt::format("the call ran {} on device {}, but device {} is being measured",
                                  each.name, each.device, markers.front().device));
    }
    if (is_marker(each)) {
      ++passed;
    } else if (passed % 2 == 0) {
      split.between.push_back(std::move(each));
    } else {
      if (each.end < each.start || each.end > markers[passed].end) {
        throw CannotRun(each.name +
                        " was still running after the call and a wait for the device: it belongs "
                        "to another thread or context");
      }
      split.calls[passed / 2].push_back({std::move(each.name), (each.start - origin) * scale,
                                         (each.end - origin) * scale, each.device});
    }
  }
  return split;
}

double busy_seconds(const Activities& call) {
  double busy = 0;
  double counted_until = call.empty() ? 0 : call.front().start;
  for (const Activity& each : call) {
    busy += std::max(each.end - std::max(each.start, counted_until), 0.0);
    counted_until = std::max(counted_until, each.end);
  }
  return busy;
}

std::vector<KernelTime> kernel_times(std::span<const Activities> calls) {
  struct PerCall {
    std::vector<double> seconds;
    std::vector<double> launches;
  };
  std::map<std::string, PerCall> by_name;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    for (const Activity& each : calls[i]) {
      PerCall& kernel = by_name[each.name];
      kernel.seconds.resize(calls.size());
      kernel.launches.resize(calls.size());
      kernel.seconds[i] += each.end - each.start;
      ++kernel.launches[i];
    }
  }
  std::vector<KernelTime> kernels;
  double total = 0;
  for (const auto& [name, kernel] : by_name) {
    const double seconds = summarize(kernel.seconds).median;
    if (seconds <= 0) continue;
    kernels.push_back({name, std::llround(summarize(kernel.launches).median), seconds});
    total += seconds;
  }
  for (KernelTime& kernel : kernels) kernel.share = kernel.seconds / total;
  std::ranges::stable_sort(kernels, std::greater(), &KernelTime::seconds);
  return kernels;
}

}  // namespace gpubench
