# gpubench_embed(FUNCTION FILES...) compiles text files into the library, and defines
# `std::span<const EmbeddedFile> gpubench::FUNCTION()`. So the program is one file that runs anywhere.
function(gpubench_embed function)
  set(entries "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    get_filename_component(name ${file} NAME_WLE)
    string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${function}_data.cpp @ONLY)
  gpubench_sources(gpubench_library ${CMAKE_CURRENT_BINARY_DIR}/${function}_data.cpp
    OPTIONS -Wno-overlength-strings)
endfunction()
