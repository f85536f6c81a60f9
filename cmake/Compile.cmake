# Designated initialisers leave out the members that keep their defaults, on purpose. GCC 12's
# -Wrestrict misfires on std::string (GCC bug 105329).
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
if(GPUBENCH_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>")
endif()

# Most host code only plans and reports, and -O1 compiles it sooner.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")

# gpubench_sources(TARGET FILES... [OPTIONS FLAGS...]) adds files, and compiles them with FLAGS.
function(gpubench_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  set(files ${given_UNPARSED_ARGUMENTS})
  target_sources(${target} PRIVATE ${files})
  if(given_OPTIONS)
    set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS "${given_OPTIONS}" SKIP_PRECOMPILE_HEADERS ON)
  endif()
  list(FILTER files INCLUDE REGEX "\\.cu$")
  if(files)
    set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES
      LANGUAGE ${GPUBENCH_GPU_LANGUAGE} SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endfunction()

# The flags for host code that is timed, or that processes large inputs.
set(GPUBENCH_OPTIMISED $<$<CONFIG:Release>:-O2>)

function(gpubench_static_library target)
  add_library(${target} STATIC)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
  # Precompiled headers shorten a first build. CI skips them, because neither ccache nor clang-tidy
  # can use GCC's.
  if(DEFINED ENV{CI})
    return()
  endif()
  foreach(header algorithm cmath fmt/format.h functional map optional span variant vector)
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()
