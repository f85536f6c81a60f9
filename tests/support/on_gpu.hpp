#pragma once

#include <iostream>
#include <memory>

#include "arch_tables/table.hpp"
#include "common/gpu/runtime.hpp"
#include "common/runner.hpp"
#include "tests/support/expect.hpp"

namespace gpubench::testing {

/// Opens the first GPU, or skips the test with the reason why there is none.
class OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      backend->device_count();
    } catch (const NoGpuError& error) {
      GTEST_SKIP() << "no GPU: " << error.what();
    }
    device = Table::built_in().describe(backend->properties(0));
    device.condition = backend->condition(0);
    stopwatch = backend->open(0);
  }

  std::vector<Result> run(const Benchmark& benchmark, const AxisTexts& given = {}) {
    // With less, the long repeats of a workload would be skipped.
    const Settings settings{.max_seconds = benchmark.is_workload ? 0.07 : 0.02};
    return run_cases(device, Selection(benchmark, given).plan(device), *backend, settings);
  }

  /// Runs the benchmark, and expects each row that this GPU can run to pass its check and stay
  /// within its peak.
  std::vector<Result> run_passing(const Benchmark& benchmark, const AxisTexts& given = {}) {
    std::vector<Result> rows = run(benchmark, given);
    for (const Result& row : rows) {
      if (row.status == Status::skipped) {
        std::cout << "skipped " << row.id << ": " << row.reason.value() << '\n';
        continue;
      }
      EXPECT_EQ(name_of(row.status), "passed") << row.id << ": " << row.reason.value_or("");
    }
    EXPECT_EQ(exit_code(rows), ExitCode::ok) << benchmark.name;
    return rows;
  }

  /// Launches once and does not time, for tests of a check alone.
  Harness untimed() { return {*stopwatch, {.profile = true}, "test"}; }

  std::unique_ptr<Backend> backend = gpu::make_backend();
  Device device;
  std::unique_ptr<Stopwatch> stopwatch;
};

}  // namespace gpubench::testing
