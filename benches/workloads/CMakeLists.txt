find_package(Eigen3 REQUIRED NO_MODULE)
# OpenMP is linked statically, so that the program needs only the C library.
find_library(OpenMP_gomp_LIBRARY NAMES libgomp.a gomp HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(${PROJECT_SOURCE_DIR}/cmake/Archives.cmake)

gpubench_static_library(gpubench_workloads)
target_link_libraries(gpubench_workloads
  PUBLIC gpubench::gpubench
  PRIVATE gpubench_archives gpubench_dynamic_tasks Eigen3::Eigen OpenMP::OpenMP_CXX)
gpubench_sources(gpubench_workloads
  common/unpacked_file.cpp common/workload.cpp
  batched_gemm/batched_gemm.cpp batched_gemm/operands.cu batched_gemm/run.cu
  batched_gemm/shape_columns.cpp batched_gemm/shapes_file.cpp
  factor/factor.cpp factor/kernels.cu factor/run.cu
  gemm/gemm.cpp gemm/mixed.cu gemm/streamed.cu
  hash/advice.cpp hash/hash.cpp hash/lookup_kernel.cu
  spmv/gpu_run.cu spmv/matrices.cpp spmv/spmv.cpp
  tasks/schedule.cu tasks/tasks.cpp
  trsm/solve.cu trsm/trsm.cpp)
gpubench_sources(gpubench_workloads
  common/host_math.cpp common/line_reader.cpp batched_gemm/shapes.cpp hash/table.cpp
  spmv/csr.cpp spmv/generators.cpp spmv/host_kernels.cpp spmv/matrix_market.cpp spmv/problem.cpp
  OPTIONS ${GPUBENCH_OPTIMISED})

# Only the headers of the vendor's libraries are needed here. A case loads them when it runs.
set(gpu ${PROJECT_SOURCE_DIR}/common/gpu)
if(CUBLAS_INCLUDE_DIR AND CUSPARSE_INCLUDE_DIR AND CUSOLVER_INCLUDE_DIR)
  gpubench_sources(gpubench_workloads
    ${gpu}/nvidia/cublas.cpp ${gpu}/nvidia/cusolver.cpp ${gpu}/nvidia/cusparse.cpp)
  target_include_directories(gpubench_workloads SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
    ${CUBLAS_INCLUDE_DIR} ${CUSPARSE_INCLUDE_DIR} ${CUSOLVER_INCLUDE_DIR})
else()
  gpubench_sources(gpubench_workloads ${gpu}/no_vendor_math.cpp)
endif()

add_library(gpubench_dynamic_tasks STATIC)
target_link_libraries(gpubench_dynamic_tasks PRIVATE gpubench::gpubench)
gpubench_sources(gpubench_dynamic_tasks tasks/dynamic.cu)
set_target_properties(gpubench_dynamic_tasks PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
