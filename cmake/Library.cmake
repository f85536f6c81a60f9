# gpubench::gpubench holds everything but the benchmarks. Each folder adds its own sources. Only
# those include the three header-only packages, so users of the installed library need none of them.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

gpubench_static_library(gpubench_library)
add_library(gpubench::gpubench ALIAS gpubench_library)
set_target_properties(gpubench_library PROPERTIES OUTPUT_NAME gpubench EXPORT_NAME gpubench)
set_target_properties(gpubench_library PROPERTIES
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD ${GPUBENCH_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 10)
target_link_libraries(gpubench_library PRIVATE
  $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  -pthread ${CMAKE_DL_LIBS})
target_include_directories(gpubench_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools/cli/include>)
if(GPUBENCH_BACKEND STREQUAL hip-nvidia)
  target_include_directories(gpubench_library SYSTEM PUBLIC ${HIP_INCLUDE_DIR})
endif()
target_compile_features(gpubench_library PUBLIC cxx_std_20)
gpubench_require_cxx20(gpubench_library ${GPUBENCH_GPU_LANGUAGE})
target_compile_options(gpubench_library PUBLIC
  "$<$<COMPILE_LANGUAGE:${GPUBENCH_GPU_LANGUAGE}>:${GPUBENCH_GPU_OPTIONS}>")
