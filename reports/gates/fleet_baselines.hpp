// The baselines of `fleet`: the healthy GPUs of the same model, recorded runs, and fixed floors.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arch_tables/table.hpp"
#include "reports/gates/loss.hpp"
#include "reports/report.hpp"

namespace gpubench {

PowerLimit power_limit_of(const DeviceRecord& device);

/// The result of comparing a row with one baseline.
struct Comparison {
  Change change = Change::same;
  std::string text;  ///< Empty unless there is a problem to report.
};

/// A baseline from the best results of one row, which stays valid however many GPUs are slow.
class GroupBaseline {
 public:
  /// `figures` must not be empty. Without a recording, GPUs are also compared with the single best,
  /// since nothing else can show that most of them are slow.
  GroupBaseline(const Result& row, std::span<const Figure> figures, bool has_recording);

  [[nodiscard]] Comparison judge(const Figure& figure, double threshold) const;

 private:
  const Result& row_;
  Figure middle_;
  double scatter_;
  /// Set if the best GPU is so far ahead that it may be the only healthy one.
  std::optional<double> lone_best_;
};

/// Baselines from recorded runs and fixed floors, which work even if every GPU of a fleet is slow.
class RecordedBaselines {
 public:
  explicit RecordedBaselines(const Floors& floors);

  /// Returns nothing if there is no baseline for this row on this GPU.
  [[nodiscard]] std::optional<Comparison> judge(const DeviceRecord& device, const Result& row,
                                                double threshold) const;

  [[nodiscard]] bool has_recording_of(const DeviceRecord& device) const {
    return recording_of(device) != nullptr;
  }
  [[nodiscard]] bool has_recording_of(const DeviceRecord& device, const Result& row) const {
    return recorded(device, row) != nullptr;
  }

 private:
  struct Recording {
    DeviceRecord device;
    std::map<std::string, Result> rows;
  };

  [[nodiscard]] const Recording* recording_of(const DeviceRecord& device) const;
  [[nodiscard]] const Result* recorded(const DeviceRecord& device, const Result& row) const;
  [[nodiscard]] std::optional<Comparison> judge_share(const DeviceRecord& device,
                                                      const Result& row) const;

  Floors floors_;
  std::vector<Recording> recordings_;
};

}  // namespace gpubench
