gpubench_sources(gpubench_library
  report.cpp
  formats/csv.cpp formats/document.cpp formats/json_reader.cpp formats/json_writer.cpp
  formats/junit.cpp formats/markdown.cpp formats/migration.cpp formats/terminal.cpp
  gates/compare.cpp gates/fleet.cpp gates/fleet_baselines.cpp gates/fleet_hosts.cpp gates/health.cpp
  gates/link_health.cpp gates/loss.cpp gates/row_pairs.cpp
  pages/detail_sections.cpp pages/labels.cpp pages/ranking.cpp pages/report_page.cpp
  pages/result_section.cpp pages/summary.cpp
  reference/recordings.cpp)
gpubench_embed(migration_files formats/migration-0.1.0.json)
gpubench_embed(recordings reference/h100-sxm.json reference/h200.json)
