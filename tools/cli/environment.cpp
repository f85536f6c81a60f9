#include "tools/cli/environment.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "tools/cli/version.hpp"

namespace gpubench {
namespace {

std::string job_name() {
  for (const char* variable :
       {"GPUBENCH_JOB", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "GITHUB_RUN_ID", "CI_JOB_ID"}) {
    if (std::string id = environment(variable); !id.empty()) return id;
  }
  return "local";
}

}  // namespace

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string host_name() {
  if (std::string given = environment("GPUBENCH_HOST"); !given.empty()) return given;
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

RunInfo start_run(const std::vector<std::string>& argv, const std::string& backend) {
  return {.version = kVersion,
          .commit = kCommit,
          .argv = argv,
          .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          .host = host_name(),
          .backend = backend};
}

std::string expand_path(std::string path) {
  for (auto [field, text] :
       {std::pair<std::string, std::string>{"{host}", host_name()}, {"{job}", job_name()}}) {
    std::ranges::replace(text, '/', '_');
    for (auto at = path.find(field); at != std::string::npos;
         at = path.find(field, at + text.size()))
      path.replace(at, field.size(), text);
  }
  return path;
}

}  // namespace gpubench
