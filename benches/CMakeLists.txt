gpubench_library(benches
  list.cpp
  launch.cu
  compute/compute.cpp compute/fma_kernel.cu compute/matrix_kernel.cu compute/number_format.cpp
  compute/roofline.cu
  memory/atomics.cu
  memory/cache/cache.cpp memory/cache/constant_kernel.cu memory/cache/slice_kernel.cu
  memory/global/global.cpp memory/global/stream_kernel.cu
  memory/latency/chase_kernel.cu memory/latency/latency.cpp
  memory/per_sm.cpp memory/plateaus.cpp
  memory/shared/banks.cpp memory/shared/shmem.cpp
  memory/shared/traffic.cpp memory/shared/traffic_kernel.cu
  memory/shared/layout.cpp memory/shared/layout_options.cpp memory/shared/request_case.cpp
  memory/shared/tile_layout.cpp
  memory/staging.cu
  memory/stride/stride.cu
  memory/transfer/copies.cu memory/transfer/transfer.cpp)
gpubench_optimise(memory/shared/tile_layout.cpp)
add_subdirectory(workloads)
target_link_libraries(gpubench_benches PUBLIC gpubench_workloads)

if(GPUBENCH_VENDOR STREQUAL nvidia)
  # So few registers that an SM holds all its threads.
  set_source_files_properties(memory/shared/traffic_kernel.cu
    PROPERTIES COMPILE_OPTIONS --maxrregcount=32)
  # Ada runs sm_80 code, but that has no fp8.
  if(CMAKE_CUDA_ARCHITECTURES MATCHES "80-real" AND NOT CMAKE_CUDA_ARCHITECTURES MATCHES "89")
    set_source_files_properties(compute/matrix_kernel.cu
      PROPERTIES COMPILE_OPTIONS -gencode=arch=compute_89,code=sm_89)
  endif()
endif()
