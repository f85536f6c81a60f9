#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "common/measure/plan.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// The report of a run that is under way. It always holds what should be saved if the run got no
/// further, and another thread may take that.
class LiveReport {
 public:
  explicit LiveReport(Report report) : report_(std::move(report)) {}

  /// `change` must not wait for the GPU, since it holds the lock.
  template <class Change>
  void update(const Change& change) {
    const std::scoped_lock lock(mutex_);
    change(report_);
  }

  /// Adds a skipped row for each case. Devices are given in the order in which they will run.
  void expect(const Device& device, std::span<const PlannedCase> cases);

  /// For OnStart. It copies only the newest of the device's `finished` rows.
  void start_row(const Device& device, const PlannedCase& next, std::span<const Result> finished);

  /// Takes all rows of the device that was running.
  void finish_device(std::span<const Result> rows);

  /// Gives up the device that was running. Its finished rows stay, and `reason` goes to the next.
  void abandon_device(const std::string& reason);

  /// A row that is running gets `reason`, and is named in `running`.
  struct Snapshot {
    Report report;
    std::optional<std::string> running;
  };
  [[nodiscard]] Snapshot snapshot(const std::string& reason) const;

 private:
  mutable std::mutex mutex_;
  Report report_;
  std::size_t first_row_ = 0;  ///< Of the device that is running.
  std::optional<std::size_t> running_row_;
};

}  // namespace gpubench
