#include "common/measure/sampling/energy.hpp"

#include <random>

#include "common/measure/runner.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::testing {
namespace {

Fields metrics_with_energy(const FakeGpu& gpu) {
  const Device device = card("h100-sxm");
  FakeBackend backend(gpu);
  return run_cases(device, plan(fake_benchmark(), device), backend, {.energy = true})
      .front()
      .metrics;
}

TEST(Energy, IsWithinThreePercentWhereverTheCounterSteps) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double phase = std::uniform_real_distribution(0.0, 0.1)(random);
    SustainedRun run{.launches = 700, .seconds = kEnergySeconds};
    double now = 0;
    while (now < kEnergySeconds) {
      run.readings.push_back({now, 1e6 + 400 * 0.1 * std::floor((now + phase) / 0.1)});
      now += std::uniform_real_distribution(0.001, 0.02)(random);
    }
    const Energy energy = energy_of(run, 10).value();
    EXPECT_NEAR(energy.watts(), 400, 12);
    EXPECT_NEAR(energy.repeats / energy.seconds, 5000, 1e-6);
  }
}

TEST(Energy, AddsWattsJoulesAndEnergyForEachByte) {
  const Fields metrics = metrics_with_energy({.watts = 300});
  EXPECT_NEAR(as_number(metrics["watts"]).value(), 300, 1e-6);
  EXPECT_NEAR(as_number(metrics["idle_watts"]).value(), 300, 1e-6);
  EXPECT_NEAR(as_number(metrics["joules_per_byte"]).value() * 16.727e12, 300, 0.5);
}

TEST(Energy, IsNullWithAReasonWhenTheCounterIsMissingOrStuck) {
  for (const FakeGpu& gpu : {FakeGpu{}, FakeGpu{.watts = 0}}) {
    const Fields metrics = metrics_with_energy(gpu);
    EXPECT_TRUE(metrics.has("watts") && metrics["watts"] == Value());
    EXPECT_THAT(to_text(metrics["energy_reason"]), HasSubstr("energy counter is missing"));
  }
}

}  // namespace
}  // namespace gpubench::testing
