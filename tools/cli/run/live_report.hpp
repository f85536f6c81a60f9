#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "common/measure/plan.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// The report of a run in progress. It always holds what should be saved if the run stopped now,
/// and another thread may take a snapshot of it.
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

  /// Stores the final rows of the running device.
  void finish_device(std::span<const Result> rows);

  /// Abandons the running device. Its finished rows stay, and the running row gets `reason`.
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
  std::size_t first_row_ = 0;  ///< The index of the running device's first row.
  std::optional<std::size_t> running_row_;
};

}  // namespace gpubench
