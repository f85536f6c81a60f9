# Makes the users of TARGET compile LANGUAGE, which is CUDA or HIP, as C++20. An installed package
# calls this too, since the answer depends on its user's CMake.
function(gpubench_require_cxx20 target language)
  if(language STREQUAL CUDA AND CMAKE_VERSION VERSION_LESS 3.25.2)
    # This CMake does not know nvcc's flag. Once told, it gives CUDA the standard of C++.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  else()
    string(TOLOWER ${language}_std_20 feature)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_FEATURES $<BUILD_INTERFACE:${feature}>)
  endif()
endfunction()
