#include "reports/pages/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/base/text.hpp"
#include "reports/pages/glossary.hpp"

namespace gpubench {
namespace {

struct Headline {
  std::string_view label;
  std::string_view id_start;
  std::string_view plateau;  ///< Where given, the line shows the middle of that plateau.
};

constexpr auto kHeadlines = std::to_array<Headline>({
    {"Shared memory", "shmem/"},
    {"L1", "cache/mode=read/", "L1"},
    {"L2", "cache/mode=read", "L2"},
    {"DRAM read", "global/mode=read/"},
    {"DRAM write", "global/mode=write/"},
    {"DRAM copy", "global/mode=copy/"},
    {"Host to GPU", "transfer/direction=to-device/"},
    {"GPU to host", "transfer/direction=to-host/"},
    {"GPU to GPU", "transfer/direction=peer/"},
    {"fp16", "compute/type=fp16"},
    {"fp32", "compute/type=fp32"},
    {"fp64", "compute/type=fp64"},
    {"Tensor fp16", "compute/type=tensor-fp16"},
    {"Tensor fp8", "compute/type=tensor-fp8"},
    {"Shared latency", "latency/memory=shared"},
    {"L1 latency", "latency/memory=global/", "L1"},
    {"L2 latency", "latency/memory=global/", "L2"},
    {"DRAM latency", "latency/memory=global/", "DRAM"},
    {"Launch in a stream", "launch/cost=stream"},
    {"Launch in a graph", "launch/cost=graph"},
});

/// Higher for a row that suits the line better: the fastest, or the nearest to its plateau.
std::optional<double> merit(const Headline& headline, const Result& row) {
  if (!row.id.starts_with(headline.id_start) || row.status != Status::passed || !row.value)
    return std::nullopt;
  if (headline.plateau.empty()) return row.value;
  const auto plateau = as_number(row.metrics["plateau_value"]);
  if (!plateau || to_text(row.metrics["plateau"]) != headline.plateau) return std::nullopt;
  return -std::abs(*row.value - *plateau);
}

}  // namespace

Section summary_section(std::span<const Result> rows) {
  Section section{.title = "Summary",
                  .columns = {{""}, {"measured", true}, {"peak", true}, {""}, {"share", true}}};
  for (const Headline& headline : kHeadlines) {
    const Result& row = *std::ranges::max_element(
        rows, {}, [&](const Result& each) { return merit(headline, each); });
    if (!merit(headline, row)) continue;
    const Term unit = unit_term(row.benchmark, row.unit);
    const auto share = row.fraction_of_peak;
    section.add_row({{std::string(headline.label)},
                     {unit.show(or_null(row.value))},
                     {show_peak(row)},
                     {std::string(unit.label)},
                     {.text = share ? format_percent(*share) : "-", .bar = share}});
  }
  std::vector<std::string> counts;
  for (const Status status : all_values<Status>()) {
    if (const auto count = std::ranges::count(rows, status, &Result::status))
      counts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  section.notes = {"rows: " + join(counts)};
  return section;
}

}  // namespace gpubench
