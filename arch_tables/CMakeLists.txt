gpubench_sources(gpubench_library fact_reader.cpp table.cpp)
gpubench_embed(built_in_table_files
  data/sources.json data/nvidia.json data/amd.json data/cards.json data/floors.json)
