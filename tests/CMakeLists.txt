find_package(GTest REQUIRED)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
include(GoogleTest)

# gpubench_test(NAME SOURCES...) makes NAME_tests, whose tests carry the CTest label NAME.
function(gpubench_test name)
  gpubench_mark_gpu_sources(${ARGN})
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE gpubench_tools gpubench_benches GTest::gmock_main)
  target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(name STREQUAL gpu)
    set(alone RESOURCE_LOCK gpu)
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name} ${alone})
endfunction()

function(gpubench_pytest name path)
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${path}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "GPUBENCH=$<TARGET_FILE:gpubench>;GPUBENCH_VENDOR=${GPUBENCH_VENDOR};PYTHONDONTWRITEBYTECODE=1"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in " ${ARGN})
endfunction()

gpubench_test(host
  host/axis_test.cpp host/bank_model_test.cpp host/datasheet_test.cpp host/harness_test.cpp
  host/plans_test.cpp host/program_test.cpp host/reports_test.cpp host/runner_test.cpp
  host/table_test.cpp host/energy_test.cpp host/number_format_test.cpp host/sweeps_test.cpp
  host/transfer_test.cpp host/pcie_test.cpp host/power_test.cpp
  host/compare_test.cpp host/fleet_test.cpp host/health_test.cpp
  host/counters_test.cpp host/hash_test.cpp host/layout_test.cpp host/shared_paths_test.cpp
  host/factor_test.cpp host/matrix_market_test.cpp host/shapes_test.cpp host/sparse_test.cpp
  host/cut_short_test.cpp host/expected_skips_test.cpp host/row_ids_test.cpp
  host/dense_test.cpp host/shapes_file_test.cpp host/unpacked_file_test.cpp host/workloads_test.cpp)
# The shared one, because writing archives draws in every library that libarchive can use.
find_package(LibArchive REQUIRED)
target_link_libraries(host_tests PRIVATE Eigen3::Eigen LibArchive::LibArchive)
gpubench_test(gpu gpu/benchmarks_test.cpp gpu/checks_test.cpp gpu/faulty_kernels.cu
  gpu/dense_kernels.cu gpu/factor_test.cpp gpu/spmv_test.cpp gpu/tolerances_test.cpp
  gpu/workloads_test.cpp)

gpubench_pytest(Disassembly disassembly LABELS disassembly)
gpubench_pytest(CommandLine program/test_without_gpu.py LABELS host)
gpubench_pytest(Files program/test_files.py LABELS host)
gpubench_pytest(Gates program/test_gates.py LABELS host)
gpubench_pytest(Layout program/test_layout.py LABELS host)
gpubench_pytest(MatrixFiles program/test_matrix_files.py LABELS host)
if(GPUBENCH_BACKEND STREQUAL cuda)
  gpubench_pytest(Plots program/test_plots.py LABELS plots)
endif()
gpubench_pytest(Package program/test_package.py LABELS host)
gpubench_pytest(CommandLineOnGpu program/test_on_gpu.py LABELS gpu RESOURCE_LOCK gpu)

# The mock is linked under the real library's name, so that dlopen finds it already loaded.
if(GPUBENCH_VENDOR STREQUAL nvidia)
  set(mocked_library nvidia-ml)
  set(mocked_header nvml.h)
else()
  set(mocked_library rocm_smi64)
  set(mocked_header rocm_smi/rocm_smi.h)
endif()
find_path(TELEMETRY_INCLUDE_DIR ${mocked_header}
  HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} ${CMAKE_HIP_COMPILER_ROCM_ROOT}/include
        ${PROJECT_SOURCE_DIR}/.deps/cuda-tools/targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
if(TELEMETRY_INCLUDE_DIR)
  add_library(telemetry_mock SHARED telemetry/${GPUBENCH_VENDOR}_mock.cpp)
  target_include_directories(telemetry_mock SYSTEM PRIVATE ${TELEMETRY_INCLUDE_DIR})
  set_target_properties(telemetry_mock PROPERTIES OUTPUT_NAME ${mocked_library} SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY mock)
  gpubench_test(telemetry telemetry/${GPUBENCH_VENDOR}_test.cpp)
  target_link_libraries(telemetry_tests PRIVATE -Wl,--no-as-needed telemetry_mock)
else()
  message(WARNING "${mocked_header} was not found, so the telemetry tests are left out")
endif()
