// What `gpubench list` gives.
#pragma once

#include <span>

#include "arch_tables/table.hpp"
#include "common/measure/benchmark.hpp"
#include "reports/formats/document.hpp"

namespace gpubench {

Document listing(std::span<const Benchmark> benchmarks, const Table& table);

}  // namespace gpubench
