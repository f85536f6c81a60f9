#include "reports/gates/fleet.hpp"

#include <random>

#include "tests/support/expect.hpp"
#include "tests/support/saved_runs.hpp"

namespace gpubench::testing {
namespace {

using Factors = std::vector<double>;

/// A host whose GPUs give these multiples of the recorded H100's figures.
Report node(int number, const Factors& factors = {1},
            const std::vector<std::string>& ids = {"global/mode=read/"}) {
  const Report recorded = recorded_rows(ids);
  Report report{.run = recorded.run};
  report.run.host = "node" + std::to_string(number);
  for (const double factor : factors) {
    const std::int64_t index = std::ssize(report.devices);
    report.devices.emplace_back(recorded.devices.front()).index = index;
    for (Result row : recorded.results) {
      row.device = index;
      scale(row, factor);
      report.results.push_back(row);
    }
  }
  return report;
}

/// As a card without a recorded run.
Report renamed(Report report, const std::string& arch = "sm_90") {
  for (DeviceRecord& device : report.devices)
    device = {device.index, "Another card", arch, std::nullopt, device.properties};
  return report;
}

Document judge(const std::vector<Report>& reports, const FleetOptions& options = {}) {
  Fleet fleet(options, Table::built_in().floors());
  for (const Report& report : reports) fleet.add(report.run.host.value(), report);
  return fleet.judge();
}

std::string title(const std::vector<Report>& reports) { return judge(reports).page[0].title; }

TEST(Fleet, NamesWhatIsBehindItsGroupAndNotWhatIsAhead) {
  const Document found = judge({renamed(node(0, {1, 1.01, 0.91, 1.08, 0.99}))});
  EXPECT_EQ(found.code, ExitCode::too_slow);
  EXPECT_THAT(found.page[0].notes,
              ElementsAre(StartsWith("5 x Another card"),
                          StartsWith("node0 GPU 2: global/mode=read/width=128 is 9.0% behind")));
}

TEST(Fleet, JudgesByTheHealthyPartHoweverSmallItIs) {
  EXPECT_EQ(title({renamed(node(0, {1, 0.8, 0.8, 1, 0.8, 0.8, 1, 0.8}))}),
            "Fleet: 3 in order, 5 to look at");
  EXPECT_EQ(title({renamed(node(0, {1, 1, 0.82, 0.82}))}), "Fleet: 2 in order, 2 to look at");
  EXPECT_EQ(title({renamed(node(0, {1, 0.8}))}), "Fleet: 1 in order, 1 to look at");
  Factors mostly_slow(100, 0.82);
  mostly_slow[3] = mostly_slow[70] = 1;
  EXPECT_EQ(title({renamed(node(0, mostly_slow))}), "Fleet: 2 in order, 98 to look at");
}

TEST(Fleet, CannotTellWhenOneGpuAloneIsFarAheadInARowThatIsNotRecorded) {
  const Report one_ahead = renamed(node(0, {0.86, 1, 0.86, 0.86, 0.86}));
  EXPECT_EQ(judge({one_ahead}).code, ExitCode::inconclusive);
  EXPECT_EQ(title({one_ahead}), "Fleet: 1 in order, 4 to look at");
  EXPECT_EQ(judge({node(0, {2, 1, 2, 2}, {"latency/memory=shared"})}).code, ExitCode::inconclusive);
  EXPECT_EQ(judge({node(0, {1, 1.2, 1, 1})}).code, ExitCode::ok);
}

TEST(Fleet, JudgesByTheRecordedRunWhenAllAreSlow) {
  for (const char* id : {"global/mode=read/", "compute/type=tensor-fp16"}) {
    EXPECT_EQ(judge({node(0, Factors(8, 0.82), {id})}).code, ExitCode::too_slow) << id;
    EXPECT_EQ(judge({node(0, Factors(8, 0.96), {id})}).code, ExitCode::ok) << id;
  }
}

TEST(Fleet, DoesNotBlameAPowerLimitThatWasLoweredOnPurpose) {
  const std::vector<std::string> tensor{"compute/type=tensor-fp16"};
  Report capped = node(0, {0.7}, tensor);
  capped.devices[0].properties.update(
      {{"power_limit_watts", 400.0}, {"default_power_limit_watts", 700.0}});
  EXPECT_EQ(judge({capped}).code, ExitCode::too_slow) << "its clock does not explain the loss";
  capped.results[0].peak.value = 0.7 * capped.results[0].peak.value.value();
  const Document found = judge({capped, node(1, {1}, tensor)});
  EXPECT_EQ(found.code, ExitCode::ok);
  EXPECT_THAT(found.page[0].notes, Contains(HasSubstr("1 with a lowered power limit")));
}

TEST(Fleet, JudgesAGpuOfAnotherNameOrSmCount) {
  for (const char* arch : {"sm_90", "sm_80"}) {
    EXPECT_EQ(judge({node(0), node(1), renamed(node(2, {0.5}), arch)}).code, ExitCode::too_slow);
    EXPECT_EQ(judge({node(0), node(1), renamed(node(2, {0.9}), arch)}).code, ExitCode::ok);
  }
  EXPECT_EQ(judge({renamed(node(0, {0.5}, {"compute/type=fp32"}))}).code, ExitCode::too_slow);

  Report halved = node(1, {0.5}, {"shmem/"});
  halved.devices[0].properties.update({{"sms", 66}, {"partitioned", true}});
  for (Result& row : halved.results) row.peak.rated = row.peak.value = row.value;
  EXPECT_EQ(judge({halved}).code, ExitCode::too_slow);
}

TEST(Fleet, DoesNotCondemnByAnInferredPeakNorPassWhatItCannotJudge) {
  Report guessed = renamed(node(0, {0.5}), "sm_110");
  guessed.results[0].peak.standing = Standing::inferred;
  EXPECT_EQ(judge({guessed}).code, ExitCode::inconclusive);
  EXPECT_EQ(judge({node(0), node(1), node(2, {1}, {"latency/memory=shared"})}).code,
            ExitCode::inconclusive);
  EXPECT_EQ(judge({node(0, {1, 1, 1}, {"launch/cost=stream"})}).code, ExitCode::inconclusive);
}

TEST(Fleet, NamesAHostThatLacksAGpu) {
  const std::vector hosts{node(0, Factors(4, 1)), node(1, Factors(4, 1)), node(2, Factors(3, 1))};
  EXPECT_EQ(judge(hosts).code, ExitCode::too_slow);
  EXPECT_THAT(judge(hosts).page[0].notes, Contains(StartsWith("node2: has 3 GPUs, and another")));
  EXPECT_EQ(judge(hosts, {.hosts_differ = true}).code, ExitCode::ok);
  EXPECT_EQ(judge({node(0, Factors(8, 1)), node(1, Factors(7, 1))}).code, ExitCode::too_slow);
  EXPECT_EQ(judge({hosts[0], hosts[1]}, {.gpus_per_host = 4}).code, ExitCode::ok);
  EXPECT_EQ(judge({hosts[0], hosts[1]}, {.gpus_per_host = 8}).code, ExitCode::too_slow);
  EXPECT_EQ(judge({hosts[0], renamed(hosts[2])}).code, ExitCode::ok);
}

TEST(Fleet, JoinsTheFilesOfAHostsGpusButNotOfItsRuns) {
  Report second = node(0);
  second.devices[0].properties.set("pci_address", "0000:9b:00.0");
  EXPECT_EQ(judge({node(0), node(0), second, second, node(1, {1, 1})}).code, ExitCode::ok);
  Report later = node(0);
  EXPECT_EQ(judge({node(0, {1, 1}), later, node(1, {1, 1})}).code, ExitCode::ok);
  later.run.argv = {"gpubench", "smoke", "--device", "ALL"};
  EXPECT_EQ(judge({node(0, {1, 1}), later, node(1, {1, 1})}).code, ExitCode::too_slow);
}

TEST(Fleet, PassesAThousandHealthyGpusAndCallsABusyHostUndecided) {
  const std::vector<std::string> ids{
      "shmem/mode=load/width=128",
      "global/mode=read/",
      "global/mode=copy/",
      "compute/type=fp32",
      "compute/type=tensor-fp16",
      "transfer/direction=to-host/memory=pinned/engine=copy/size=1342"};
  std::mt19937 random(14);
  std::vector<Report> hosts;
  for (int number = 0; number < 125; ++number) {
    for (Result& row : hosts.emplace_back(node(number, Factors(8, 1), ids)).results)
      scale(row, std::normal_distribution(1.0, 0.01)(random));
  }
  EXPECT_EQ(title(hosts), "Fleet: 1000 in order, 0 to look at");
  for (Result& row : hosts[7].results) scale(row, row.benchmark == "transfer" ? 0.4 : 1);
  EXPECT_EQ(judge(hosts).code, ExitCode::inconclusive);
  EXPECT_EQ(judge({hosts[7]}).code, ExitCode::inconclusive);
}

TEST(Fleet, NamesWhatElseIsOddAboutAGpu) {
  const auto among_three = [](const Report& odd) {
    return judge({node(0), node(1), node(2), odd}).code;
  };
  Report narrow = node(3);
  narrow.devices[0].properties.set("pcie_lanes", 8);
  EXPECT_EQ(among_three(narrow), ExitCode::too_slow);
  narrow.devices[0].properties.set("pcie_slot_lanes", 8);
  EXPECT_EQ(among_three(narrow), ExitCode::ok);

  Report braked = node(3);
  braked.results[0].stats.value().throttle_reasons = {"power brake"};
  EXPECT_EQ(among_three(braked), ExitCode::too_slow);

  Report noisy = node(3);
  noisy.results[0].stats.value().spread = 0.24;
  EXPECT_EQ(among_three(noisy), ExitCode::inconclusive);

  Report partly = node(3, {1}, {"global/mode=read/", "global/mode=dot/"});
  end_as(partly.results[0], Status::skipped);
  EXPECT_EQ(among_three(partly), ExitCode::inconclusive);

  Report dead = node(3);
  dead.results.clear();
  dead.devices[0].health = {Health::Verdict::faulty, "wide", {"uncorrectable ECC error"}};
  EXPECT_EQ(among_three(dead), ExitCode::wrong_result);
}

TEST(Fleet, PassesOnEachGpusOwnVerdictAndARunsError) {
  Report slow = node(0);
  slow.devices[0].health = {Health::Verdict::slow, "wide", {"likely cause: throttling"}};
  EXPECT_EQ(judge({slow, slow, slow}).code, ExitCode::too_slow);

  Report busy = node(0, {0.5});
  busy.devices[0].health = {Health::Verdict::inconclusive, "wide", {"another process"}};
  EXPECT_EQ(judge({busy, node(1)}).code, ExitCode::inconclusive);

  Report wrong = node(1);
  end_as(wrong.results[0], Status::failed);
  EXPECT_EQ(judge({slow, wrong}).code, ExitCode::wrong_result);

  Report broken = node(1);
  broken.run.error = "no usable GPU";
  for (const Report& report : {broken, Report{.run = broken.run}}) {
    const Document found = judge({node(0), report});
    EXPECT_EQ(found.code, ExitCode::nothing_ran);
    EXPECT_THAT(found.page[0].notes, Contains("node1: no usable GPU"));
  }
}

}  // namespace
}  // namespace gpubench::testing
