# gpubench_archives: libarchive and the three libraries that decompress for it. Each is static where
# the system has it so, and then the program needs no more than the C library.

add_library(gpubench_archives INTERFACE)
foreach(header archive zlib)
  find_path(GPUBENCH_${header}_INCLUDE_DIR ${header}.h REQUIRED)
  target_include_directories(gpubench_archives SYSTEM INTERFACE ${GPUBENCH_${header}_INCLUDE_DIR})
endforeach()
# libarchive.a names more, such as libxml2, but only for formats that are never linked in.
foreach(name archive bz2 lzma z)
  find_library(GPUBENCH_${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(gpubench_archives INTERFACE ${GPUBENCH_${name}_LIBRARY})
endforeach()
