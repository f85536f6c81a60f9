gpubench_sources(gpubench_library
  base/fields.cpp base/quantities.cpp base/strided_array.cpp
  device/limits.cpp device/memory_budget.cpp device/numa.cpp device/pcie.cpp
  measure/axis.cpp measure/clock_keeper.cpp measure/description.cpp measure/plan.cpp
  measure/result.cpp measure/roofline.cpp measure/runner.cpp measure/work.cpp
  measure/sampling/batches.cpp measure/sampling/clock.cpp measure/sampling/counters.cpp
  measure/sampling/energy.cpp measure/sampling/harness.cpp measure/sampling/harness_calls.cpp
  measure/sampling/statistics.cpp measure/sampling/trace.cpp
  gpu/event_stopwatch.cu gpu/poison.cu gpu/runtime.cu
  gpu/${GPUBENCH_VENDOR}/profiler_range.cpp gpu/${GPUBENCH_VENDOR}/telemetry.cpp)
gpubench_sources(gpubench_library
  base/json_input.cpp base/json_tree.cpp base/text.cpp device/bank_model.cpp
  OPTIONS ${GPUBENCH_OPTIMISED})

# Files without kernels are plain C++, so they compile once instead of once per architecture.
target_include_directories(gpubench_library SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

if(CUPTI_INCLUDE_DIR)
  gpubench_sources(gpubench_library gpu/nvidia/tracer.cpp)
  target_include_directories(gpubench_library SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
else()
  gpubench_sources(gpubench_library gpu/no_tracer.cpp)
endif()
if(EXISTS ${CUPTI_INCLUDE_DIR}/cupti_range_profiler.h)
  gpubench_sources(gpubench_library gpu/nvidia/counters.cpp)
else()
  gpubench_sources(gpubench_library gpu/no_counters.cpp)
endif()
