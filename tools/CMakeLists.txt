add_executable(gpubench cli/main.cpp)
target_link_libraries(gpubench PRIVATE gpubench_benches)
set_target_properties(gpubench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Static linking lets the program run on machines with an older libstdc++.
target_link_options(gpubench PRIVATE -static-libstdc++ -static-libgcc)

add_executable(first_figure EXCLUDE_FROM_ALL first_figure.cpp)
target_link_libraries(first_figure PRIVATE gpubench_shmem)
