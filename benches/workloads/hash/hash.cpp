// Queries of a small hash table, in global memory and copied to shared memory. Each query counts
// once, and its key and its answer are the bytes that must move.
#include <fmt/format.h>

#include "benches/list.hpp"
#include "benches/workloads/hash/advice.hpp"
#include "benches/workloads/hash/lookup.hpp"
#include "common/base/text.hpp"
#include "common/device/memory_budget.hpp"

namespace gpubench {
namespace {

Case plan(const Device& device, const Fields& params) {
  const int key_bytes = static_cast<int>(params.integer("width") / 8);
  const bool finds = params.text("op") == "find";
  const std::int64_t size = params.integer("size");
  const std::int64_t slots = size / key_bytes / (finds ? 2 : 1);
  Lookups lookups{.kernel = params.choice<HashKernel>("kernel"),
                  .shape = {key_bytes, finds, static_cast<std::uint32_t>(slots)},
                  .keys = std::max<std::int64_t>(slots * params.integer("load") / 100, 1),
                  .hit_percent = static_cast<int>(params.integer("hits")),
                  .queries = params.integer("queries")};
  if (lookups.kernel == HashKernel::perfect)
    lookups.shape = TableShape::perfect(key_bytes, finds, lookups.keys);

  const std::int64_t query_bytes = key_bytes + (finds ? key_bytes : 1);
  require_device_memory(device, size + lookups.queries * query_bytes, "--queries");
  require_host_memory(device, size, "--size");
  const MemoryLevel level = memory_level(device, lookups.queries * query_bytes);
  Case result{.unit = "query/s",
              .work = static_cast<double>(lookups.queries * lookups.launches_per_repeat()),
              .limit = level.limit.scaled(1.0 / static_cast<double>(query_bytes),
                                          fmt::format("/ {} B", query_bytes), Basis::theoretical),
              .metrics = {{"keys", lookups.keys}, {"table_bytes", lookups.shape.bytes()}},
              .run = [=](Harness& harness) { return run_lookups(harness, device, lookups); },
              .variability = lookups.launches_per_repeat() > 1 ? 0.1 : 0.03};
  // The queries push a larger table out of L2, and it then adds DRAM bytes of its own.
  const bool table_stays_on_chip = 32 * size <= device.l2_bytes();
  if (level.name == "DRAM" && table_stays_on_chip)
    result.claim = {Counter::dram_bytes, static_cast<double>(query_bytes)};
  if (lookups.kernel != HashKernel::global &&
      lookups.shape.bytes() > device.reported.shared_bytes_per_block) {
    result.skip_reason = fmt::format("the table takes {}, and a block's shared memory holds {}",
                                     format_bytes(lookups.shape.bytes()),
                                     format_bytes(device.reported.shared_bytes_per_block));
  }
  return result;
}

Description description() {
  return {.metrics = {{"requests_per_warp", "loads", Notation::one_decimal},
                      {"copy_share", "copy", Notation::percent},
                      {"conflict_share", "conflicts", Notation::percent}},
          .units = {{"query/s", "Gquery/s", Notation::giga}},
          .notes = {{"{advice}"}},
          .plot = Plot{.title = "Hash table queries",
                       .x = {"queries"},
                       .x_label = "queries in a launch",
                       .panels = {"op", "width", "size", "load", "hits"},
                       .curves = {"kernel"}}};
}

}  // namespace

Benchmark hash_benchmark() {
  return {.name = "hash",
          .summary = "A small hash table in global memory, or copied to shared memory",
          .axes = {{.name = "op",
                    .help = "What a query gives: a byte, or a value as wide as its key",
                    .choices = {"contains", "find"},
                    .defaults = "contains"},
                   {.name = "width", .help = "Bits in each key", .choices = {32, 64}},
                   {.name = "size",
                    .help = "Bytes in the table, with its values",
                    .kind = Axis::Kind::bytes,
                    .least = 256,
                    .most = 1 << 30,
                    .defaults = "32KiB"},
                   {.name = "load",
                    .help = "Percent of its slots that hold a key",
                    .kind = Axis::Kind::index,
                    .least = 1,
                    .most = 95,
                    .defaults = "50"},
                   {.name = "hits",
                    .help = "Percent of the queries whose key is there",
                    .kind = Axis::Kind::index,
                    .most = 100,
                    .defaults = "50"},
                   {.name = "queries",
                    .help = "Queries per launch",
                    .kind = Axis::Kind::count,
                    .most = std::int64_t{1} << 32,
                    .defaults = "800,80k,1M,8M,80M"},
                   {.name = "kernel",
                    .help = "Where the table is; shared-each copies it for every 1024 queries",
                    .choices = choices_of<HashKernel>()}},
          .plan = plan,
          .conclude = advise_on_kernels,
          .is_workload = true,
          .description = description(),
          .tests = {.repeats_overwrite = in_every_row}};
}

}  // namespace gpubench
