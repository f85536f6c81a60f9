find_package(GTest REQUIRED)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
include(GoogleTest)

# gpubench_test(NAME SOURCES...) makes NAME_tests, whose tests carry the CTest label NAME.
function(gpubench_test name)
  add_executable(${name}_tests)
  gpubench_sources(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE
    gpubench_benches fmt::fmt-header-only nlohmann_json::nlohmann_json GTest::gmock_main)
  target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(name STREQUAL gpu)
    set(alone RESOURCE_LOCK gpu)
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name} ${alone})
endfunction()

function(gpubench_pytest name path)
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${path}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # The cost makes these long tests start first.
  set_tests_properties(${name} PROPERTIES COST 100
    ENVIRONMENT "GPUBENCH=$<TARGET_FILE:gpubench>;GPUBENCH_VENDOR=${GPUBENCH_VENDOR};PYTHONDONTWRITEBYTECODE=1"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in " ${ARGN})
endfunction()

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(FILTER host_sources EXCLUDE REGEX "gpu/")
gpubench_test(host ${host_sources})
find_package(Eigen3 REQUIRED NO_MODULE)
# The shared one, because writing archives draws in every library that libarchive can use.
find_package(LibArchive REQUIRED)
target_link_libraries(host_tests PRIVATE Eigen3::Eigen LibArchive::LibArchive)

file(GLOB gpu_sources CONFIGURE_DEPENDS benches/on_gpu/*.cpp benches/on_gpu/*.cu)
gpubench_test(gpu ${gpu_sources})

gpubench_pytest(Disassembly benches/disassembly LABELS disassembly)
gpubench_pytest(CommandLine tools/test_without_gpu.py LABELS host)
gpubench_pytest(Files tools/test_files.py LABELS host)
gpubench_pytest(Gates tools/test_gates.py LABELS host)
gpubench_pytest(Layout tools/test_layout.py LABELS host)
gpubench_pytest(MatrixFiles tools/test_matrix_files.py LABELS host)
if(GPUBENCH_BACKEND STREQUAL cuda)
  gpubench_pytest(Plots tools/test_plots.py LABELS plots)
endif()
gpubench_pytest(Package tools/test_package.py LABELS host)
gpubench_pytest(Structure test_structure.py LABELS host)
gpubench_pytest(Library tools/test_library.py LABELS host)
set(language ${GPUBENCH_GPU_LANGUAGE})
list(GET CMAKE_${language}_ARCHITECTURES 0 architecture)
string(JOIN | example_arguments -DGPU_LANGUAGE=${language} -DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}
  -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_${language}_COMPILER=${CMAKE_${language}_COMPILER}
  -DCMAKE_${language}_ARCHITECTURES=${architecture})
set_property(TEST Library APPEND PROPERTY ENVIRONMENT GPUBENCH_CMAKE_ARGUMENTS=${example_arguments})
gpubench_pytest(CommandLineOnGpu tools/test_on_gpu.py LABELS gpu RESOURCE_LOCK gpu)

if(GPUBENCH_PYTHON)
  gpubench_python_package(fake_module ${CMAKE_CURRENT_BINARY_DIR}/fake python/fake_runtime.cpp)
  set(PYTEST ${Python_EXECUTABLE} -m pytest)
  gpubench_pytest(Python python/test_measure.py LABELS python)
  gpubench_pytest(PythonOnGpu python/test_frameworks.py LABELS gpu RESOURCE_LOCK gpu)
  set_property(TEST Python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}/fake)
  set_property(TEST PythonOnGpu APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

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
  add_library(telemetry_mock SHARED common/gpu/${GPUBENCH_VENDOR}_mock.cpp)
  target_include_directories(telemetry_mock SYSTEM PRIVATE ${TELEMETRY_INCLUDE_DIR})
  set_target_properties(telemetry_mock PROPERTIES OUTPUT_NAME ${mocked_library} SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY mock)
  gpubench_test(telemetry common/gpu/${GPUBENCH_VENDOR}_test.cpp)
  target_link_libraries(telemetry_tests PRIVATE -Wl,--no-as-needed telemetry_mock)
else()
  message(WARNING "${mocked_header} was not found, so the telemetry tests are left out")
endif()
