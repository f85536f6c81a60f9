gpubench_library(reports
  compare.cpp csv.cpp detail_sections.cpp document.cpp fleet.cpp fleet_hosts.cpp fleet_yardsticks.cpp
  glossary.cpp health.cpp json_reader.cpp json_writer.cpp junit.cpp link_health.cpp loss.cpp
  markdown.cpp migration.cpp recordings.cpp report.cpp report_page.cpp result_section.cpp
  row_pairs.cpp summary.cpp terminal.cpp)
gpubench_embed(gpubench_reports recordings reference/h100-sxm.json reference/h200.json)
target_link_libraries(gpubench_reports PUBLIC gpubench_common)
