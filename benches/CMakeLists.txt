# shmem is a separate library, so that tools/run.sh can show a first result early.
gpubench_static_library(gpubench_shmem)
target_link_libraries(gpubench_shmem PUBLIC gpubench::gpubench)
gpubench_sources(gpubench_shmem memory/per_sm.cpp memory/shared/shmem.cpp memory/shared/traffic.cpp)

gpubench_static_library(gpubench_benches)
target_link_libraries(gpubench_benches PUBLIC gpubench_shmem gpubench_workloads)
gpubench_sources(gpubench_benches
  list.cpp
  compute/compute.cpp compute/fma_kernel.cu compute/number_format.cpp
  compute/launch.cu
  compute/roofline.cu
  memory/atomics.cu
  memory/cache/cache.cpp memory/cache/constant_kernel.cu memory/cache/slice_kernel.cu
  memory/global/global.cpp memory/global/stream_kernel.cu
  memory/latency/chase_kernel.cu memory/latency/latency.cpp
  memory/plateaus.cpp
  memory/shared/banks.cpp memory/shared/request_case.cpp
  memory/shared/layout.cpp memory/shared/layout_options.cpp
  memory/staging.cu
  memory/stride/stride.cu
  memory/transfer/copies.cu memory/transfer/transfer.cpp)
gpubench_sources(gpubench_benches memory/shared/tile_layout.cpp OPTIONS ${GPUBENCH_OPTIMISED})

if(GPUBENCH_VENDOR STREQUAL nvidia)
  # The register limit lets the shared-memory kernel reach full occupancy.
  set(few_registers --maxrregcount=32)
  # Ada runs sm_80 code, but that has no fp8.
  if(CMAKE_CUDA_ARCHITECTURES MATCHES "80-real" AND NOT CMAKE_CUDA_ARCHITECTURES MATCHES "89")
    set(also_for_ada -gencode=arch=compute_89,code=sm_89)
  endif()
endif()
gpubench_sources(gpubench_shmem memory/shared/traffic_kernel.cu OPTIONS ${few_registers})
gpubench_sources(gpubench_benches compute/matrix_kernel.cu OPTIONS ${also_for_ada})

add_subdirectory(workloads)
