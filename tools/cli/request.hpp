// What the user asked for, free of the command line's syntax.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/measure/plan.hpp"
#include "reports/gates/fleet.hpp"

namespace gpubench {

enum class Format : std::uint8_t { json, csv, markdown, junit };
constexpr auto names_of(Format /*tag*/) { return std::array{"json", "csv", "markdown", "junit"}; }

/// A path for each format. "-" is stdout.
using OutputPaths = std::map<Format, std::string>;

/// `--only` and `--skip`.
struct BenchmarkFilter {
  std::set<std::string> only;
  std::set<std::string> skip;

  [[nodiscard]] bool takes(const std::string& name) const {
    return (only.empty() || only.contains(name)) && !skip.contains(name);
  }
};

struct Request {
  enum class Command : std::uint8_t {
    print,
    list,
    show,
    compare,
    fleet,
    device,
    smoke,
    benchmarks
  };

  Command command = Command::print;
  std::string text;                ///< For `print`: help or the version.
  std::vector<std::string> files;  ///< The results to read.
  double compare_threshold = 0.03;
  FleetOptions fleet;
  BenchmarkFilter filter;
  std::vector<Selection> selections;  ///< For `benchmarks`.
  OutputPaths outputs;
  std::vector<std::string> arch_tables;
  std::optional<std::string> card;
  Integers devices{0};  ///< Empty for all.
  Settings settings;
};

}  // namespace gpubench
