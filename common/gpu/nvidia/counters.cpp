// Reads counters through CUPTI's range profiler, which leaves the clocks alone.
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <cmath>
#include <map>
#include <set>

#include "common/base/errors.hpp"
#include "common/gpu/nvidia/counter_metrics.hpp"
#include "common/gpu/nvidia/cupti.hpp"
#include "common/gpu/vendor.hpp"

/// CUPTI(function, ParameterType, .member = value...) calls cupti<function>, and returns the
/// parameter struct with its output fields filled in.
#define CUPTI(function, Type, ...) \
  call("cupti" #function,          \
       CUpti_##Type##_Params{.structSize = CUpti_##Type##_Params_STRUCT_SIZE, __VA_ARGS__})

namespace gpubench::gpu {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <class Params>
Params call(const char* function, Params params) {
  const std::optional<int> status = cupti().call(function, &params);
  if (status == CUPTI_SUCCESS) return params;
  if (!status) throw CannotRun("this CUPTI has no range profiler: use that of CUDA 12.6 or later");
  if (status == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
    throw CannotRun(
        "this user may not read counters: run as root (in a container, with CAP_SYS_ADMIN), or "
        "load the nvidia module with NVreg_RestrictProfilingToAdminUsers=0");
  }
  throw CannotRun(std::string(function) + " gave " + cupti_error_name(*status) +
                  ": counters need a whole GPU from Volta on, and no other profiler or DCGM on it");
}

/// The CUPTI configuration for a set of counters on one chip. It is slow to build, so it is cached.
struct Schedule {
  Schedule(int device, const std::vector<Counter>& counters) {
    CUPTI(ProfilerInitialize, Profiler_Initialize);
    Bytes available(CUPTI(ProfilerGetCounterAvailability, Profiler_GetCounterAvailability)
                        .counterAvailabilityImageSize);
    CUPTI(ProfilerGetCounterAvailability, Profiler_GetCounterAvailability,
          .counterAvailabilityImageSize = available.size(),
          .pCounterAvailabilityImage = available.data());
    const char* const chip =
        CUPTI(DeviceGetChipName, Device_GetChipName, .deviceIndex = std::size_t(device)).pChipName;
    host = CUPTI(ProfilerHostInitialize, Profiler_Host_Initialize,
                 .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip,
                 .pCounterAvailabilityImage = available.data())
               .pHostObject;

    const auto listed = CUPTI(ProfilerHostGetBaseMetrics, Profiler_Host_GetBaseMetrics,
                              .pHostObject = host, .metricType = CUPTI_METRIC_TYPE_COUNTER);
    const std::set<std::string> known(listed.ppMetricNames,
                                      listed.ppMetricNames + listed.numMetrics);
    for (const Counter counter : counters) {
      for (const std::string& metric : metrics_of(counter).metrics) {
        if (known.contains(metric)) owners[metric + ".sum"] = counter;
      }
    }
    for (const auto& [metric, owner] : owners) names.push_back(metric.c_str());

    CUPTI(ProfilerHostConfigAddMetrics, Profiler_Host_ConfigAddMetrics, .pHostObject = host,
          .ppMetricNames = names.data(), .numMetrics = names.size());
    image.resize(
        CUPTI(ProfilerHostGetConfigImageSize, Profiler_Host_GetConfigImageSize, .pHostObject = host)
            .configImageSize);
    CUPTI(ProfilerHostGetConfigImage, Profiler_Host_GetConfigImage, .pHostObject = host,
          .configImageSize = image.size(), .pConfigImage = image.data());
  }

  Counts evaluate(const Bytes& data, std::size_t range) {
    std::vector<double> values(names.size());
    CUPTI(ProfilerHostEvaluateToGpuValues, Profiler_Host_EvaluateToGpuValues, .pHostObject = host,
          .pCounterDataImage = data.data(), .counterDataImageSize = data.size(),
          .rangeIndex = range, .ppMetricNames = names.data(), .numMetrics = values.size(),
          .pMetricValues = values.data());
    Counts counts;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Counter owner = owners.at(names[i]);
      counts[owner] += metrics_of(owner).factor * values[i];
    }
    // A metric that could not be collected is NaN.
    std::erase_if(counts, [](const auto& count) { return !std::isfinite(count.second); });
    return counts;
  }

  CUpti_Profiler_Host_Object* host = nullptr;
  std::map<std::string, Counter> owners;  ///< The counter that each metric adds to.
  std::vector<const char*> names;
  Bytes image;
};

class Profiler {
 public:
  Profiler() {
    CUcontext context = nullptr;
    SharedLibrary{"libcuda.so.1"}.call("cuCtxGetCurrent", &context);
    profiler_ =
        CUPTI(RangeProfilerEnable, RangeProfiler_Enable, .ctx = context).pRangeProfilerObject;
  }
  ~Profiler() {
    CUpti_RangeProfiler_Disable_Params params{CUpti_RangeProfiler_Disable_Params_STRUCT_SIZE,
                                              nullptr, profiler_};
    library_.call("cuptiRangeProfilerDisable", &params);
  }
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  /// Uses user replay, because CUPTI's kernel replay would save and restore all device memory.
  Bytes record(Schedule& schedule, std::size_t ranges,
               const std::function<void(std::size_t)>& work) const {
    Bytes data(CUPTI(RangeProfilerGetCounterDataSize, RangeProfiler_GetCounterDataSize,
                     .pRangeProfilerObject = profiler_, .pMetricNames = schedule.names.data(),
                     .numMetrics = schedule.names.size(), .maxNumOfRanges = ranges,
                     .maxNumRangeTreeNodes = static_cast<std::uint32_t>(ranges))
                   .counterDataSize);
    CUPTI(RangeProfilerCounterDataImageInitialize, RangeProfiler_CounterDataImage_Initialize,
          .pRangeProfilerObject = profiler_, .counterDataSize = data.size(),
          .pCounterData = data.data());
    CUPTI(RangeProfilerSetConfig, RangeProfiler_SetConfig, .pRangeProfilerObject = profiler_,
          .configSize = schedule.image.size(), .pConfig = schedule.image.data(),
          .counterDataImageSize = data.size(), .pCounterDataImage = data.data(),
          .range = CUPTI_UserRange, .replayMode = CUPTI_UserReplay, .maxRangesPerPass = ranges,
          .numNestingLevels = 1, .minNestingLevel = 1, .passIndex = 0, .targetNestingLevel = 1);
    do {
      CUPTI(RangeProfilerStart, RangeProfiler_Start, .pRangeProfilerObject = profiler_);
      for (std::size_t range = 0; range < ranges; ++range) {
        const std::string name = std::to_string(range);
        CUPTI(RangeProfilerPushRange, RangeProfiler_PushRange, .pRangeProfilerObject = profiler_,
              .pRangeName = name.c_str());
        work(range);
        CUPTI(RangeProfilerPopRange, RangeProfiler_PopRange, .pRangeProfilerObject = profiler_);
      }
    } while (CUPTI(RangeProfilerStop, RangeProfiler_Stop, .pRangeProfilerObject = profiler_)
                 .isAllPassSubmitted == 0);
    if (CUPTI(RangeProfilerDecodeData, RangeProfiler_DecodeData, .pRangeProfilerObject = profiler_)
            .numOfRangeDropped != 0)
      throw CannotRun("CUPTI dropped some of its counts");
    return data;
  }

 private:
  const SharedLibrary& library_ = cupti();
  CUpti_RangeProfiler_Object* profiler_ = nullptr;
};

}  // namespace

std::vector<Counts> read_counters(const std::vector<Counter>& counters, std::size_t ranges,
                                  const std::function<void(std::size_t)>& work) {
  // CUPTI opens these without a path, so they are loaded first.
  for (const char* file : {"libnvperf_host.so", "libnvperf_target.so"}) toolkit_library(file);
  static std::map<std::pair<int, std::vector<Counter>>, Schedule> schedules;
  const int device = current_cuda_device();
  Schedule& schedule = schedules.try_emplace({device, counters}, device, counters).first->second;
  const Bytes data = Profiler().record(schedule, ranges, work);
  std::vector<Counts> counts(ranges);
  for (std::size_t range = 0; range < ranges; ++range)
    counts[range] = schedule.evaluate(data, range);
  return counts;
}

}  // namespace gpubench::gpu
