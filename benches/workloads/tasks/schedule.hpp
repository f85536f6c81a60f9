#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/base/rounding.hpp"
#include "common/measure/benchmark.hpp"

namespace gpubench {

enum class Scheduler : std::uint8_t { stream, streams, graph, dynamic, resident, vendor };
constexpr auto names_of(Scheduler /*tag*/) {
  return std::array{"stream", "streams", "graph", "dynamic", "resident", "vendor"};
}

/// C += A B by tiles. A chain is the tasks that add to one tile of C, each after the one before.
struct Tiling {
  int n;
  int tile;

  [[nodiscard]] constexpr int side() const { return (n + tile - 1) / tile; }
  [[nodiscard]] constexpr int chains() const { return side() * side(); }
  [[nodiscard]] constexpr std::int64_t tasks() const { return std::int64_t{chains()} * side(); }
};

struct DenseProblem {
  std::vector<double> a;
  std::vector<double> b;
  std::vector<double> product;
};

Outcome run_tasks(Harness& harness, const Device& device, Scheduler scheduler, Tiling tiling,
                  const DenseProblem& problem);

}  // namespace gpubench
