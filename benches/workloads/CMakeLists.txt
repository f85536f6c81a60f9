gpubench_library(workloads
  common/host_math.cpp common/line_reader.cpp common/unpacked_file.cpp common/workload.cpp
  batched_gemm/batched_gemm.cpp batched_gemm/operands.cu batched_gemm/run.cu
  batched_gemm/shape_columns.cpp batched_gemm/shapes.cpp batched_gemm/shapes_file.cpp
  factor/factor.cpp factor/kernels.cu factor/run.cu
  gemm/gemm.cpp gemm/mixed.cu gemm/streamed.cu
  hash/advice.cpp hash/hash.cpp hash/lookup_kernel.cu hash/table.cpp
  spmv/csr.cpp spmv/generators.cpp spmv/gpu_run.cu spmv/host_kernels.cpp spmv/matrices.cpp
  spmv/matrix_market.cpp spmv/problem.cpp spmv/spmv.cpp
  tasks/schedule.cu tasks/tasks.cpp
  trsm/solve.cu trsm/trsm.cpp)
gpubench_optimise(batched_gemm/shapes.cpp common/host_math.cpp
  common/line_reader.cpp hash/table.cpp spmv/csr.cpp spmv/generators.cpp spmv/host_kernels.cpp
  spmv/matrix_market.cpp spmv/problem.cpp)
target_link_libraries(gpubench_workloads
  PUBLIC gpubench_gpu
  PRIVATE gpubench_archives gpubench_dynamic_tasks Eigen3::Eigen OpenMP::OpenMP_CXX)

gpubench_library(dynamic_tasks tasks/dynamic.cu)
set_target_properties(gpubench_dynamic_tasks PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
