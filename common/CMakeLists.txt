gpubench_library(common
  axis.cpp batches.cpp clock.cpp clock_keeper.cpp counters.cpp energy.cpp fields.cpp harness.cpp numa.cpp pcie.cpp plan.cpp
  quantities.cpp result.cpp roofline.cpp room.cpp runner.cpp statistics.cpp)
target_link_libraries(gpubench_common PUBLIC gpubench_arch_tables)
