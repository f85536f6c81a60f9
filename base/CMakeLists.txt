gpubench_library(base json_input.cpp json_tree.cpp text.cpp)
gpubench_optimise(json_input.cpp json_tree.cpp text.cpp)
target_link_libraries(gpubench_base PUBLIC fmt::fmt-header-only nlohmann_json::nlohmann_json)
