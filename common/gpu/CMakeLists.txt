gpubench_library(gpu event_stopwatch.cu runtime.cu
  ${GPUBENCH_VENDOR}/profiler_range.cu ${GPUBENCH_VENDOR}/telemetry.cpp)
find_package(Threads REQUIRED)
target_link_libraries(gpubench_gpu PUBLIC gpubench_common Threads::Threads ${CMAKE_DL_LIBS})

if(CUPTI_INCLUDE_DIR)
  target_sources(gpubench_gpu PRIVATE nvidia/counters.cu)
  target_include_directories(gpubench_gpu SYSTEM PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${CUPTI_INCLUDE_DIR}>)
else()
  target_sources(gpubench_gpu PRIVATE no_counters.cpp)
endif()

# Only their headers are needed here. The libraries are loaded when a case asks for them.
if(CUBLAS_INCLUDE_DIR AND CUSPARSE_INCLUDE_DIR AND CUSOLVER_INCLUDE_DIR)
  target_sources(gpubench_gpu PRIVATE nvidia/cublas.cpp nvidia/cusolver.cpp nvidia/cusparse.cpp)
  target_include_directories(gpubench_gpu SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
    ${CUBLAS_INCLUDE_DIR} ${CUSPARSE_INCLUDE_DIR} ${CUSOLVER_INCLUDE_DIR})
else()
  target_sources(gpubench_gpu PRIVATE no_vendor_math.cpp)
endif()
