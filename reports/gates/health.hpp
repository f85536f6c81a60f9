// Decides from the rows of `gpubench smoke` whether a GPU is healthy.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arch_tables/table.hpp"
#include "common/measure/sampling/backend.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// What was observed about the GPU before and after its rows ran.
struct Observations {
  bool shared_with_others = false;
  std::vector<SmTime> sm_times;
  PciePath pcie;  ///< Under load.
};

class HealthJudge {
 public:
  /// `reference` is a recorded run on the same card, where there is one.
  HealthJudge(Device device, const Floors& floors, std::optional<Report> reference);

  /// Adds the row's floors to its metrics. False when it should be measured again.
  bool mark(Result& row) const;

  /// Gives the verdict. Each row must have been passed to `mark` first.
  [[nodiscard]] Health conclude(std::span<const Result> rows, const Observations& seen) const;

 private:
  /// The row of the reference that this one can be compared with.
  [[nodiscard]] const Result* recorded(const Result& row) const;
  [[nodiscard]] bool is_held_by_lowered_limit(const Result& row) const;
  [[nodiscard]] std::vector<std::string> misses(const Result& row) const;
  [[nodiscard]] std::vector<std::string> remarks(std::span<const Result> rows) const;

  Device device_;
  Floors floors_;
  std::optional<Report> reference_;
};

/// The lowest fraction of peak that any healthy card reaches in this row. Most rows have none.
std::optional<double> wide_floor(const Floors& floors, const Result& row);

/// Whether the power limit held the row's clock down, as it may on a healthy card.
bool is_power_capped(const Result& row);

/// Names the throttle reasons in a device's rows that no healthy card gives.
std::optional<std::string> throttling_in(std::span<const Result> rows, std::int64_t device);

}  // namespace gpubench
