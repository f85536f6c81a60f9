#pragma once

#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "reports/formats/json.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tools/cli/program.hpp"

namespace gpubench::testing {

namespace fs = std::filesystem;

/// The whole program on a fake GPU, with a folder for its outputs.
class Program : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  ExitCode run(std::vector<std::string> args, const Benchmark& benchmark = fake_benchmark()) {
    args.insert(args.begin(), {"gpubench", benchmark.name});
    out.str("");
    err.str("");
    return run_program(args, {benchmark}, backend, {out, err, terminal, terminal});
  }

  [[nodiscard]] Report printed() const { return read_report(JsonNode::parse(out.str(), "stdout")); }

  static std::vector<Status> statuses(const std::string& path) {
    std::vector<Status> all;
    for (const Result& row : read_report(JsonNode::read(path)).results) all.push_back(row.status);
    return all;
  }

  FakeBackend backend;
  bool terminal = false;
  std::ostringstream out;
  std::ostringstream err;
  fs::path folder = fs::temp_directory_path() / ("gpubench-test-" + std::to_string(getpid()));
  std::string file = folder / "result.json";
};

}  // namespace gpubench::testing
