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

# For host code that is timed, or that works through large inputs.
function(gpubench_optimise)
  set_source_files_properties(${ARGN} PROPERTIES
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)
endfunction()

function(gpubench_mark_gpu_sources)
  list(FILTER ARGN INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ${GPUBENCH_GPU_LANGUAGE})
endfunction()

# gpubench_library(NAME SOURCES...) makes gpubench_NAME. Only its .cu files see the GPU toolkit.
function(gpubench_library name)
  gpubench_mark_gpu_sources(${ARGN})
  add_library(gpubench_${name} STATIC ${ARGN})
  target_include_directories(gpubench_${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

# Shortens a first build. CI does without, since neither ccache nor clang-tidy can use GCC's.
function(gpubench_precompile_headers)
  if(DEFINED ENV{CI})
    return()
  endif()
  foreach(name ${ARGN})
    foreach(header algorithm cmath fmt/format.h functional map optional span variant vector)
      target_precompile_headers(gpubench_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
    endforeach()
  endforeach()
endfunction()
