gpubench_library(gpu event_stopwatch.cu runtime.cu
  ${GPUBENCH_VENDOR}/profiler_range.cpp ${GPUBENCH_VENDOR}/telemetry.cpp)
find_package(Threads REQUIRED)
target_link_libraries(gpubench_gpu PUBLIC gpubench_common Threads::Threads ${CMAKE_DL_LIBS})
# What holds no kernel is C++, which is compiled once and not for each architecture.
target_include_directories(gpubench_gpu SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

if(CUPTI_INCLUDE_DIR)
  target_sources(gpubench_gpu PRIVATE nvidia/counters.cpp)
  target_include_directories(gpubench_gpu SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
else()
  target_sources(gpubench_gpu PRIVATE no_counters.cpp)
endif()

# Only their headers are needed here. The libraries are loaded when a case asks for them.
if(CUBLAS_INCLUDE_DIR AND CUSPARSE_INCLUDE_DIR AND CUSOLVER_INCLUDE_DIR)
  target_sources(gpubench_gpu PRIVATE nvidia/cublas.cpp nvidia/cusolver.cpp nvidia/cusparse.cpp)
  target_include_directories(gpubench_gpu SYSTEM PRIVATE
    ${CUBLAS_INCLUDE_DIR} ${CUSPARSE_INCLUDE_DIR} ${CUSOLVER_INCLUDE_DIR})
else()
  target_sources(gpubench_gpu PRIVATE no_vendor_math.cpp)
endif()
