# Compiles the .cu files with nvcc.

# This test must precede enable_language, which sets the variable to the compiler's default.
if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  set(architectures_chosen TRUE)
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "gpubench needs CUDA 12 or later, and found ${CMAKE_CUDA_COMPILER_VERSION}")
endif()

# The default is one architecture of each generation, since clusters build on nodes without a GPU.
# The last one also keeps its PTX, which the driver JIT-compiles for newer GPUs.
if(NOT architectures_chosen)
  set(architectures 75-real 80-real)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    list(PREPEND architectures 60-real 70-real)
  endif()
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
    list(APPEND architectures 90)
  else()
    list(APPEND architectures 90-real 100-real 120)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()
# Hopper's tensor cores reach their peak only in code for sm_90a, which runs on every sm_90 GPU.
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^90-real$" "90a-real")
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^90$" "90a-real;90-virtual")
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+[a-z]?).*" "sm_\\1"
  OUTPUT_VARIABLE GPUBENCH_ARCHITECTURES)

# Every .cu file that includes the library's headers needs these options.
set(GPUBENCH_GPU_OPTIONS --expt-relaxed-constexpr)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>")
if(GPUBENCH_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

set(GPUBENCH_TOOLKIT "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}" CACHE INTERNAL "Also read by .ci/lint")
add_compile_definitions(GPUBENCH_TOOLKIT="${GPUBENCH_TOOLKIT}")
find_path(CUBLAS_INCLUDE_DIR cublas_v2.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
find_path(CUSOLVER_INCLUDE_DIR cusolverDn.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
find_path(CUSPARSE_INCLUDE_DIR cusparse.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
find_path(CUPTI_INCLUDE_DIR cupti_activity.h
  HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/extras/CUPTI/include)

set(GPUBENCH_VENDOR nvidia)
set(GPUBENCH_GPU_LANGUAGE CUDA)
if(GPUBENCH_BACKEND STREQUAL hip-nvidia)
  find_path(HIP_INCLUDE_DIR hip/hip_runtime.h HINTS $ENV{ROCM_PATH}/include /opt/rocm/include REQUIRED)
  list(APPEND GPUBENCH_GPU_OPTIONS -DGPUBENCH_HIP -D__HIP_PLATFORM_NVIDIA__)
endif()
