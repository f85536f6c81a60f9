gpubench_library(arch_tables bank_model.cpp fact_reader.cpp limits.cpp table.cpp)
gpubench_optimise(bank_model.cpp)
gpubench_embed(gpubench_arch_tables built_in_table_files
  data/sources.json data/nvidia.json data/amd.json data/cards.json data/floors.json)
target_link_libraries(gpubench_arch_tables PUBLIC gpubench_base)
