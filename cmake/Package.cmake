# What `cmake --install` and `cpack` give. Nothing in it depends on its place, so it can be moved.

install(TARGETS gpubench DESTINATION bin)
install(PROGRAMS tools/plot.py DESTINATION bin RENAME gpubench-plot)
install(DIRECTORY tools/python/gpubench_plot DESTINATION share/gpubench FILES_MATCHING PATTERN *.py
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs examples DESTINATION share/doc/gpubench)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/gpubench)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME gpubench-${PROJECT_VERSION}-${GPUBENCH_BACKEND}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
