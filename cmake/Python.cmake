# The Python module, and what a wheel holds. pyproject.toml drives this through scikit-build-core.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

add_library(gpubench_bindings OBJECT
  tools/python/core/bindings.cpp tools/python/core/meter.cpp tools/python/core/rows.cpp)
nanobind_build_library(nanobind-static AS_SYSINCLUDE)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(gpubench_bindings PUBLIC gpubench::gpubench fmt::fmt-header-only nanobind-static)
# Without a domain of its own, its errors would replace those of other nanobind modules, as in JAX.
target_compile_definitions(gpubench_bindings PRIVATE NB_DOMAIN=gpubench)
set_target_properties(gpubench_bindings PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# gpubench_python_package(TARGET FOLDER [SOURCES...]) makes FOLDER/gpubench, which can be imported.
function(gpubench_python_package target folder)
  nanobind_add_module(${target} ${ARGN} $<TARGET_OBJECTS:gpubench_bindings>)
  target_link_libraries(${target} PRIVATE gpubench::gpubench)
  # The module's static CUDA runtime must not replace that of a framework in the same process.
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${folder}/gpubench)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/python/gpubench/*.py)
  file(MAKE_DIRECTORY ${folder}/gpubench)
  foreach(path ${files})
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${folder}/gpubench/${name} SYMBOLIC)
  endforeach()
endfunction()

gpubench_python_package(gpubench_module ${PROJECT_BINARY_DIR}/python)

if(SKBUILD)
  install(TARGETS gpubench_module DESTINATION gpubench)
  install(TARGETS gpubench DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
