#pragma once

#include <iostream>
#include <memory>

#include "arch_tables/table.hpp"
#include "common/gpu/runtime.hpp"
#include "common/measure/runner.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/expected_skips.hpp"

namespace gpubench::testing {

/// Opens the first GPU, or skips the test with the reason why there is none. With
/// GPUBENCH_REQUIRE_GPU=1 that is a failure.
class OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      backend->device_count();
    } catch (const NoGpuError& error) {
      if (gpu_is_required()) FAIL() << "a GPU is required: " << error.what();
      GTEST_SKIP() << "no GPU: " << error.what();
    }
    device = Table::built_in().describe(backend->properties(0));
    device.condition = backend->condition(0);
    stopwatch = backend->open(0);
  }

  std::vector<Result> run(const Benchmark& benchmark, const AxisTexts& given = {}) {
    return run_cases(device, Selection(benchmark, given).plan(device), *backend,
                     settings_for(benchmark));
  }

  /// Runs the benchmark, and expects each row that this GPU can run to pass its check and stay
  /// within its peak.
  std::vector<Result> run_passing(const Benchmark& benchmark, const AxisTexts& given = {}) {
    const std::vector<PlannedCase> cases = Selection(benchmark, given).plan(device);
    std::vector<Result> rows = run_cases(device, cases, *backend, settings_for(benchmark));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Result& row = rows[i];
      const auto may_skip = [&] {
        return is_expected_skip(device, cases[i], row, gpu_is_required());
      };
      // A required row that was skipped as too long is run again with its estimated time.
      if (const auto seconds = estimated_seconds(cases[i], row); seconds && !may_skip())
        row = run_cases(device, {&cases[i], 1}, *backend, {.max_seconds = *seconds}).front();
      if (row.status == Status::skipped && may_skip()) {
        std::cout << "skipped " << row.id << ": " << row.reason.value() << '\n';
        continue;
      }
      EXPECT_EQ(name_of(row.status), "passed") << row.id << ": " << row.reason.value_or("");
    }
    EXPECT_EQ(exit_code(rows), ExitCode::ok) << benchmark.name;
    return rows;
  }

  static Settings settings_for(const Benchmark& benchmark) {
    // Workloads get more time, or their long repeats would be skipped.
    return {.max_seconds = benchmark.is_workload ? 0.07 : 0.02};
  }

  /// Returns a harness that launches once without timing, for tests of the verification alone.
  Harness untimed() { return {*stopwatch, {.profile = true}, "test"}; }

  std::unique_ptr<Backend> backend = gpu::make_backend();
  Device device;
  std::unique_ptr<Stopwatch> stopwatch;
};

}  // namespace gpubench::testing
