# Makes targets that link TARGET compile LANGUAGE (CUDA or HIP) as C++20. The installed package
# calls this too, because the method depends on the user's CMake version.
function(gpubench_require_cxx20 target language)
  if(language STREQUAL CUDA AND CMAKE_VERSION VERSION_LESS 3.25.2)
    # Older CMake lacks nvcc's C++20 flag. Given the flag, it applies the C++ standard to CUDA too.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  else()
    string(TOLOWER ${language}_std_20 feature)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_FEATURES $<BUILD_INTERFACE:${feature}>)
  endif()
endfunction()
