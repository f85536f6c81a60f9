# gpubench_archives: libarchive and its three decompression libraries. Static versions are
# preferred, so that the program needs only the C library at run time.

add_library(gpubench_archives INTERFACE)
foreach(header archive zlib)
  find_path(GPUBENCH_${header}_INCLUDE_DIR ${header}.h REQUIRED)
  target_include_directories(gpubench_archives SYSTEM INTERFACE ${GPUBENCH_${header}_INCLUDE_DIR})
endforeach()
# libarchive.a also refers to libxml2 and others, but only for formats that are never linked in.
foreach(name archive bz2 lzma z)
  find_library(GPUBENCH_${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(gpubench_archives INTERFACE ${GPUBENCH_${name}_LIBRARY})
endforeach()
