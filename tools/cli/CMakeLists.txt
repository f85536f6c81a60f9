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

gpubench_sources(gpubench_library
  command_line.cpp environment.cpp listing.cpp program.cpp run.cpp
  output/output_file.cpp output/outputs.cpp output/saved_result.cpp
  run/live_report.cpp run/measure.cpp run/out_of_memory.cpp run/progress.cpp run/session.cpp
  run/smoke.cpp run/stop_signal.cpp run/watchdog.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
