// Expands the user's axis values into the list of cases for one device.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/measure/benchmark.hpp"

namespace gpubench {

struct PlannedCase {
  std::string id;
  std::string benchmark;
  Fields params;
  Case body;
  std::shared_ptr<const Description> description = Result::empty_description();
};

/// Plots against the last numeric axis, or else against the last axis as categories.
void choose_plot_axes(const std::vector<Axis>& axes, Plot& plot);

class Selection {
 public:
  /// Needs no device, so that a bad value is reported before a GPU is opened.
  Selection(Benchmark benchmark, const AxisTexts& given);

  /// Every combination, the last axis varying fastest.
  [[nodiscard]] std::vector<PlannedCase> plan(const Device& device) const;

  [[nodiscard]] const Benchmark& benchmark() const { return benchmark_; }

  /// The values that may name a file to read.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  struct Chosen {
    Axis axis;
    std::vector<Value> values;  ///< Empty if the defaults depend on the device.
    bool was_given = false;
  };

  Benchmark benchmark_;
  std::vector<Chosen> chosen_;
};

}  // namespace gpubench
