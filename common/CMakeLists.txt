gpubench_library(common
  axis.cpp clock.cpp counters.cpp energy.cpp fields.cpp harness.cpp numa.cpp plan.cpp
  quantities.cpp result.cpp roofline.cpp room.cpp runner.cpp statistics.cpp)
target_link_libraries(gpubench_common PUBLIC gpubench_arch_tables)
