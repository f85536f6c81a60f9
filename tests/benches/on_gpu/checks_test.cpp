// Each check must fail when work is lost, or when one lane of one block gets its accesses wrong.
#include <utility>

#include "benches/list.hpp"
#include "tests/benches/on_gpu/faulty_kernels.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/on_gpu.hpp"

namespace gpubench::testing {
namespace {

class Checks : public OnGpu {
 protected:
  template <class Work>
  void expect_to_catch_faults(const Work& work, bool loads, bool stores) {
    SCOPED_TRACE(name_of(work.mode));
    Harness harness = untimed();
    EXPECT_TRUE(check_with(Fault::none, harness, work).passed());
    EXPECT_EQ(check_with(Fault::drop_load, harness, work).passed(), !loads);
    EXPECT_EQ(check_with(Fault::misplace_load, harness, work).passed(), !loads);
    EXPECT_EQ(check_with(Fault::drop_store, harness, work).passed(), !stores);
    EXPECT_EQ(check_with(Fault::misplace_store, harness, work).passed(), !stores);
  }
};

/// Sizes samples to a few repeats, and then does one less than it is asked for.
class Shirker : public FakeStopwatch {
 public:
  Shirker()
      : FakeStopwatch({.seconds = [](std::int64_t repeats, int) {
          return 7e-4 * static_cast<double>(repeats);
        }}) {}

  Batch time(const Launch& launch, std::int64_t repeats, int count,
             const Untimed& untimed) override {
    return FakeStopwatch::time(
        [&](StreamRef stream, std::int64_t asked) {
          launch(stream, asked > 1 ? asked - 1 : asked);
        },
        repeats, count, untimed);
  }
};

/// Does all that is not timed, and nothing that is. A sample is one repeat, as is what leads it.
class Idler : public FakeStopwatch {
 public:
  Idler()
      : FakeStopwatch({.seconds = [](std::int64_t repeats, int) {
          return 0.01 * static_cast<double>(repeats);
        }}) {}

  Batch time(const Launch& launch, std::int64_t repeats, int count,
             const Untimed& untimed) override {
    bool is_warmup = !untimed.reset;
    const auto warmup_only = [&](StreamRef stream, std::int64_t asked) {
      if (std::exchange(is_warmup, false)) launch(stream, asked);
    };
    return FakeStopwatch::time(warmup_only, repeats, count, untimed);
  }
};

TEST_F(Checks, OfEveryCaseFailWhenTimedWorkOrOneRepeatIsLost) {
  Shirker shirker;
  Idler idler;
  int failed = 0;
  for (const Benchmark& benchmark : all_benchmarks()) {
    const TestHints& hints = benchmark.tests;
    for (const PlannedCase& each : plan(benchmark, device, hints.axes)) {
      if (each.body.skip_reason) continue;
      const auto passes_on = [&](Stopwatch& faulty) {
        Harness harness(faulty, {}, each.id);
        return each.body.run(harness).check.passed();
      };
      try {
        EXPECT_FALSE(passes_on(idler)) << each.id;
        if (!hints.repeats_overwrite || !hints.repeats_overwrite(each.params)) {
          EXPECT_FALSE(passes_on(shirker)) << each.id;
        }
        ++failed;
      } catch (const CannotRun& cause) {
        Result row = planned_result(device, each);
        row.reason = cause.what();
        EXPECT_TRUE(is_expected_skip(device, each, row, gpu_is_required()))
            << each.id << ": " << cause.what();
      }
    }
  }
  EXPECT_GT(failed, 300);
}

TEST_F(Checks, OfShmemCatchFaults) {
  for (const SharedMode mode : {SharedMode::load, SharedMode::store, SharedMode::mixed}) {
    const SharedTraffic traffic{.mode = mode, .bits = 64, .sms = device.sms(), .threads = 256};
    expect_to_catch_faults(traffic, mode != SharedMode::store, mode != SharedMode::load);
  }
}

TEST_F(Checks, OfBanksCatchFaults) {
  Integers lanes;
  for (std::int64_t lane = 0; lane < device.reported.warp_size; ++lane) lanes.push_back(2 * lane);
  for (const SharedMode mode : {SharedMode::load, SharedMode::store}) {
    const SharedTraffic traffic{
        .mode = mode, .bits = 64, .sms = device.sms(), .threads = 1024, .lanes = lanes};
    expect_to_catch_faults(traffic, mode == SharedMode::load, mode == SharedMode::store);
  }
}

TEST_F(Checks, OfGlobalCatchFaults) {
  for (const StreamMode mode : all_values<StreamMode>()) {
    expect_to_catch_faults(Stream{mode, 64, 10'000'001}, reads_a(mode), writes_c(mode));
  }
}

TEST_F(Checks, OfAProductSeeOneWrongElement) {
  EXPECT_TRUE(check_product_off_by(0).passed());
  EXPECT_EQ(check_product_off_by(1e-6).mismatches, 1);
}

TEST_F(Checks, AllowOnlyTheToleranceThatIsGiven) {
  EXPECT_TRUE(check_ones_against(1.001, 0.002).passed());
  EXPECT_FALSE(check_ones_against(1.003, 0.002).passed());
}

TEST_F(Checks, FailOnNanAndSayWhere) {
  const Check check = check_nan_at(5'000'001);
  EXPECT_EQ(check.mismatches, 1);
  EXPECT_EQ(check.first_mismatch.value().index, 5'000'001);
}

}  // namespace
}  // namespace gpubench::testing
