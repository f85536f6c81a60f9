#include "tools/cli/run/live_report.hpp"

#include <algorithm>

#include "common/measure/runner.hpp"

namespace gpubench {
namespace {

Result skipped_row(const Device& device, const PlannedCase& planned) {
  Result row = planned_result(device, planned);
  row.status = Status::skipped;
  row.reason = row.reason.value_or("the run was interrupted");
  return row;
}

}  // namespace

void LiveReport::expect(const Device& device, std::span<const PlannedCase> cases) {
  const std::scoped_lock lock(mutex_);
  for (const PlannedCase& planned : cases) report_.results.push_back(skipped_row(device, planned));
}

void LiveReport::start_row(const Device& device, const PlannedCase& next,
                           std::span<const Result> finished) {
  const std::scoped_lock lock(mutex_);
  std::vector<Result>& rows = report_.results;
  const std::size_t index = first_row_ + finished.size();
  if (!finished.empty()) rows.at(index - 1) = finished.back();
  if (index == rows.size()) rows.push_back(skipped_row(device, next));
  running_row_ = index;
}

void LiveReport::finish_device(std::span<const Result> rows) {
  const std::scoped_lock lock(mutex_);
  report_.results.resize(std::max(report_.results.size(), first_row_ + rows.size()));
  std::ranges::copy(rows, std::span(report_.results).subspan(first_row_).begin());
  first_row_ += rows.size();
  running_row_.reset();
}

void LiveReport::abandon_device(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (running_row_) report_.results[*running_row_].reason = reason;
  first_row_ = report_.results.size();
  running_row_.reset();
}

LiveReport::Snapshot LiveReport::snapshot(const std::string& reason) const {
  const std::scoped_lock lock(mutex_);
  Snapshot snapshot{report_};
  if (running_row_) {
    Result& row = snapshot.report.results[*running_row_];
    row.reason = reason;
    snapshot.running = row.id;
  }
  return snapshot;
}

}  // namespace gpubench
