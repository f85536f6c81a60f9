# The rules for `cmake --install` and `cpack`. The installed tree is relocatable.

install(TARGETS gpubench DESTINATION bin)
install(PROGRAMS tools/plot.py DESTINATION bin RENAME gpubench-plot)
install(DIRECTORY tools/python/gpubench_plot DESTINATION share/gpubench FILES_MATCHING PATTERN *.py
  PATTERN __pycache__ EXCLUDE)
install(FILES reports/formats/migration-0.1.0.json DESTINATION share/gpubench/gpubench_plot)
install(DIRECTORY docs examples DESTINATION share/doc/gpubench)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/gpubench)

install(TARGETS gpubench_library EXPORT gpubench ARCHIVE DESTINATION lib INCLUDES DESTINATION include/gpubench)
install(DIRECTORY common tools/cli/include/ DESTINATION include/gpubench
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN vendor_math.hpp EXCLUDE PATTERN math_library.hpp EXCLUDE)
install(EXPORT gpubench NAMESPACE gpubench:: FILE gpubench-targets.cmake DESTINATION lib/cmake/gpubench)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(gpubench-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/gpubench-config.cmake.in gpubench-config.cmake @ONLY)
install(FILES cmake/Standard.cmake ${PROJECT_BINARY_DIR}/gpubench-config.cmake
  ${PROJECT_BINARY_DIR}/gpubench-config-version.cmake DESTINATION lib/cmake/gpubench)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME gpubench-${PROJECT_VERSION}-${GPUBENCH_BACKEND}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
