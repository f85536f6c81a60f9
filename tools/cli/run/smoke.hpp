#pragma once

#include <span>
#include <vector>

#include "arch_tables/table.hpp"
#include "common/measure/runner.hpp"
#include "reports/report.hpp"

namespace gpubench {

struct SmokeResult {
  std::vector<Result> rows;
  Health health;
};

/// Runs a few rows of `benchmarks`, measures those again that miss their floor, and judges the GPU.
SmokeResult run_smoke(const Device& device, std::span<const Benchmark> benchmarks,
                      const Floors& floors, Backend& backend, Settings settings,
                      const OnStart& on_start = {});

}  // namespace gpubench
