// Runs that cannot go on, since the GPU hangs or the host fails them, keep their finished rows.
#include <csignal>
#include <iostream>

#include "benches/list.hpp"
#include "tests/support/program.hpp"
#include "tools/cli/run/out_of_memory.hpp"

namespace gpubench::testing {
namespace {

using enum Status;
using ::testing::ExitedWithCode;
using ::testing::KilledBySignal;
using Verdict = Health::Verdict;

class CutShortDeathTest : public Program {
 protected:
  CutShortDeathTest() { backend.devices.push_back(backend.devices.front()); }

  /// `all` and `smoke` on rows that pass, until `trouble` comes in the one of this number.
  ExitCode run_until(int number, const std::function<void()>& trouble,
                     std::vector<std::string> args) {
    int started = 0;
    std::vector<Benchmark> benchmarks = all_benchmarks();
    for (Benchmark& benchmark : benchmarks) {
      benchmark.plan = [&](const Device& /*device*/, const Fields& /*params*/) {
        return Case{.work = 1, .run = [&](Harness& harness) {
                      if (++started == number) trouble();
                      return Outcome(harness.measure([](StreamRef, std::int64_t) {}),
                                     check_one("", 1, 1));
                    }};
      };
    }
    args.insert(args.begin(), "gpubench");
    args.insert(args.end(), {"--device", "all", "--json", file});
    return run_program(args, benchmarks, backend, {out, std::cerr}, std::chrono::milliseconds(1));
  }

  static void hang() {
    std::raise(SIGTERM);
    while (true) pause();
  }

  [[nodiscard]] Report saved() const { return read_report(JsonNode::read(file)); }

  const std::vector<std::string> three_rows{"shmem", "--mode", "load", "--width", "32,64,128"};
};

TEST_F(CutShortDeathTest, AHangKeepsTheRowsOfEveryDeviceInEveryFormat) {
  std::vector<std::string> args = three_rows;
  args.insert(args.end(), {"--csv", folder / "a.csv"});
  EXPECT_EXIT(run_until(5, hang, args), KilledBySignal(SIGTERM), "width=64: it did not stop");
  EXPECT_THAT(statuses(file), ElementsAre(passed, passed, passed, passed, skipped, skipped));
  EXPECT_THAT(saved().results[4].reason,
              Optional(HasSubstr("may have hung, or a step on the host")));
  EXPECT_EQ(saved().results[5].reason, "the run was interrupted");
  EXPECT_TRUE(saved().run.interrupted);
  EXPECT_THAT(read_start(folder / "a.csv", kMaxJsonBytes), HasSubstr("may have hung"));
}

TEST_F(CutShortDeathTest, AHangDoesNotReplaceACompleteRun) {
  run_until(0, hang, three_rows);
  EXPECT_EXIT(run_until(2, hang, three_rows), KilledBySignal(SIGTERM), "result.json.partial");
  EXPECT_EQ(statuses(file).back(), passed);
  EXPECT_THAT(statuses(file + ".partial"),
              ElementsAre(passed, skipped, skipped, skipped, skipped, skipped));
}

TEST_F(CutShortDeathTest, AHungSmokeIsNeverHealthy) {
  EXPECT_EXIT(run_until(3, hang, {"smoke"}), KilledBySignal(SIGTERM), "did not stop");
  const Report report = saved();
  EXPECT_EQ(report.results.at(1).status, passed);
  EXPECT_THAT(report.results.at(2).reason, Optional(HasSubstr("may have hung")));
  for (const DeviceRecord& device : report.devices)
    EXPECT_EQ(device.health.value().verdict, Verdict::inconclusive);
}

TEST_F(CutShortDeathTest, ASmokeThatHangsWhileOpeningAGpuKeepsTheVerdictsBeforeIt) {
  backend.on_open = [](int index) {
    if (index == 1) hang();
  };
  EXPECT_EXIT(run_until(0, hang, {"smoke"}), KilledBySignal(SIGTERM), "set-up: it did not stop");
  EXPECT_EQ(saved().results.back().status, passed);
  EXPECT_THAT(saved().devices[0].health.value().causes, Not(Contains("the check did not finish")));
  EXPECT_THAT(saved().devices[1].health.value().causes, ElementsAre("the check did not finish"));
}

TEST_F(CutShortDeathTest, ASmokeWithoutCodeForTheGpuGivesNoVerdict) {
  backend.on_open = [](int /*index*/) { throw NoGpuError("no code"); };
  EXPECT_EQ(run_until(0, hang, {"smoke"}), ExitCode::nothing_ran);
  EXPECT_FALSE(saved().devices[0].health || saved().devices[1].health);
}

TEST_F(CutShortDeathTest, TheHostsFailuresAreOneLineAndNoFaultOfTheGpu) {
  const auto failing_with = [](const auto& error) {
    return fake_benchmark([error](std::int64_t n) {
      if (n == 2) throw std::decay_t<decltype(error)>(error);
      return check_one("", 1, 1);
    });
  };
  EXPECT_EQ(run({"--json", file}, failing_with(std::bad_alloc())), ExitCode::bad_input);
  EXPECT_EQ(err.str(), "gpubench: fake/n=2: out of host memory\n");
  EXPECT_THAT(statuses(file), ElementsAre(passed, skipped, skipped));

  EXPECT_EQ(run({"--json", file}, failing_with(InputError("a.mtx: cut off"))), ExitCode::bad_input);
  EXPECT_THAT(err.str(), StartsWith("gpubench: fake/n=2: a.mtx: cut off\n"));
  EXPECT_THAT(statuses(file + ".partial"), ElementsAre(passed, skipped, skipped));
}

TEST_F(CutShortDeathTest, ASmokeOutOfMemoryReplacesTheOldVerdict) {
  run_until(0, hang, {"smoke"});
  EXPECT_EQ(run_until(2, [] { throw std::bad_alloc(); }, {"smoke"}), ExitCode::bad_input);
  EXPECT_EQ(saved().devices[0].health.value().verdict, Verdict::inconclusive);
}

TEST_F(CutShortDeathTest, RunningOutOfMemoryWhereNothingCanCatchItIsNoAbort) {
  const auto exhaust = []() noexcept {  // NOLINT(bugprone-exception-escape)
    report_uncaught_bad_alloc();
    std::cout << std::string(std::size_t{1} << 60, ' ');
  };
  EXPECT_EXIT(exhaust(), ExitedWithCode(2), "^gpubench: out of host memory\n$");
}

}  // namespace
}  // namespace gpubench::testing
