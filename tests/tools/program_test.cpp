// The whole program on a fake GPU: the paths that no real one takes on request.
#include <csignal>
#include <cstdlib>

#include "benches/list.hpp"
#include "tests/support/program.hpp"

namespace gpubench::testing {
namespace {

Benchmark signalling_in_row_two(int signal) {
  return fake_benchmark([signal](std::int64_t n) {
    if (n == 2) std::raise(signal);
    return check_one("", 1, 1);
  });
}

TEST_F(Program, ColourAndProgressAppearOnlyOnATerminal) {
  EXPECT_EQ(run({}), ExitCode::ok);
  EXPECT_THAT(out.str(), Not(HasSubstr("\x1b")));
  EXPECT_EQ(err.str(), "");
  terminal = true;
  run({});
  EXPECT_THAT(out.str(), HasSubstr("\x1b[32mpassed"));
  EXPECT_THAT(err.str(), HasSubstr("2/3 fake/n=2"));
}

TEST_F(Program, RunsOnEachChosenDevice) {
  backend.devices.push_back(card("k80").reported);
  run({"--device", "ALL", "--n", "1", "--json", "-"});
  ASSERT_EQ(printed().results.size(), 2U);
  EXPECT_EQ(printed().results[1].device, 1);
  EXPECT_EQ(printed().devices[1].card, "k80");
  EXPECT_EQ(run({"--device", "2"}), ExitCode::bad_input);
  EXPECT_EQ(err.str(), "gpubench: --device: there is no device 2; the last is 1\n");
}

TEST_F(Program, RefusalsComeBeforeAnyWorkAndKeepTheOldFile) {
  const Benchmark must_not_run = fake_benchmark([](auto) -> Check { std::abort(); });
  run({"--json", file});
  backend.devices.push_back(card("k80").reported);
  backend.on_open = [](int index) {
    if (index == 1) throw NoGpuError("no code");
  };
  EXPECT_EQ(run({"--device", "all", "--json", file}, must_not_run), ExitCode::nothing_ran);
  EXPECT_EQ(err.str(), "gpubench: no usable GPU: no code\n");
  EXPECT_EQ(run({"--json", file, "--csv", folder / "no/such.csv"}, must_not_run),
            ExitCode::bad_input);
  backend.state.free_bytes = 1 << 30;
  EXPECT_EQ(run({"--size", "1GiB", "--json", file}, global_benchmark()), ExitCode::bad_input);
  EXPECT_EQ(statuses(file).size(), 3U);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Program, ASignalKeepsTheFinishedRows) {
  for (const int signal : {SIGINT, SIGTERM}) {
    fs::remove(file);
    run({"--json", file}, signalling_in_row_two(signal));
    EXPECT_THAT(statuses(file), ElementsAre(Status::passed, Status::passed, Status::skipped));
    EXPECT_TRUE(read_report(JsonNode::read(file)).run.interrupted);
  }
}

TEST_F(Program, AnInterruptedRunDoesNotReplaceACompleteOne) {
  run({"--json", file});
  run({"--json", file}, signalling_in_row_two(SIGINT));
  EXPECT_EQ(statuses(file).back(), Status::passed);
  EXPECT_EQ(statuses(file + ".partial").back(), Status::skipped);
  EXPECT_THAT(err.str(), HasSubstr("result.json.partial"));
}

TEST_F(Program, AGpuErrorKeepsTheFinishedRowsAndLeavesStdoutToJson) {
  const Benchmark breaking = fake_benchmark([](std::int64_t n) {
    if (n > 1) throw GpuError("an illegal memory access");
    return check_one("", 1, 1);
  });
  EXPECT_EQ(run({"--json", "-"}, breaking), ExitCode::wrong_result);
  EXPECT_EQ(printed().results[0].status, Status::passed);
  EXPECT_EQ(printed().results[2].status, Status::error);
  EXPECT_THAT(err.str(), HasSubstr("fake/n=2: device 0 (NVIDIA H100 80GB HBM3): an illegal"));

  run({"--json", file});
  run({"--json", file}, breaking);
  EXPECT_EQ(statuses(file).back(), Status::passed);
  EXPECT_THAT(statuses(file + ".partial"),
              ElementsAre(Status::passed, Status::error, Status::error));
}

TEST_F(Program, OneFailedOutputDoesNotLoseTheOthers) {
  EXPECT_EQ(run({"--json", "/dev/full", "--csv", file}), ExitCode::bad_input);
  EXPECT_THAT(err.str(), HasSubstr("cannot write /dev/full: No space left"));
  EXPECT_GT(fs::file_size(file), 0U);
  EXPECT_THAT(out.str(), HasSubstr("passed"));
}

TEST_F(Program, AllLeavesWorkloadsOutUnlessTheyAreNamed) {
  Benchmark workload = fake_benchmark();
  workload.name = "heavy";
  workload.is_workload = true;
  const auto rows = [&](const std::vector<std::string>& options) {
    std::vector<std::string> args{"gpubench", "all", "--json", "-"};
    args.insert(args.end(), options.begin(), options.end());
    out.str("");
    run_program(args, {fake_benchmark(), workload}, backend, {out, err});
    return printed().results;
  };
  EXPECT_EQ(rows({}).size(), 3U);
  EXPECT_EQ(rows({"--only", "Heavy,fake"}).size(), 6U);
  EXPECT_EQ(rows({"--only", "heavy,fake", "--skip", "fake"}).front().benchmark, "heavy");
}

TEST_F(Program, ShowsTheNegotiatedLinkBesideTheMaximum) {
  backend.state = {.ecc = true, .link = {4, 8}, .max_link = {5, 16}};
  EXPECT_EQ(run({}), ExitCode::ok);
  EXPECT_THAT(out.str(), HasSubstr("ECC on, PCIe 4 x8 (maximum 5 x16)"));
}

}  // namespace
}  // namespace gpubench::testing
