execute_process(COMMAND git --git-dir=.git rev-parse --short=12 HEAD
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET RESULT_VARIABLE git_failed)
if(git_failed)
  set(commit unknown)
elseif(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
endif()
list(JOIN GPUBENCH_ARCHITECTURES " " architectures)
configure_file(version.cpp.in version.cpp @ONLY)

find_package(Threads REQUIRED)
gpubench_library(tools
  command_line.cpp listing.cpp live_report.cpp measure.cpp out_of_memory.cpp output_file.cpp
  outputs.cpp program.cpp progress.cpp saved_result.cpp session.cpp site.cpp smoke.cpp
  stop_signal.cpp watchdog.cpp ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
target_link_libraries(gpubench_tools PUBLIC gpubench_reports PRIVATE CLI11::CLI11 Threads::Threads)

add_executable(gpubench main.cpp)
target_link_libraries(gpubench PRIVATE gpubench_tools gpubench_benches)
set_target_properties(gpubench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# So that the program runs on machines whose C++ library is older.
target_link_options(gpubench PRIVATE -static-libstdc++ -static-libgcc)
