// What `fleet` measures a GPU by: the healthy ones of its kind, and what is known of its card.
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

/// A row beside one baseline.
struct Comparison {
  Change change = Change::same;
  std::string text;  ///< Empty unless something is amiss.
};

/// The best of many figures of one row, which are not dragged down however many others are sick.
class HealthyPart {
 public:
  /// `figures` must not be empty. Without a recording, only the best can show that most are slow.
  HealthyPart(const Result& row, std::span<const Figure> figures, bool has_recording);

  [[nodiscard]] Comparison judge(const Figure& figure, double threshold) const;

 private:
  const Result& row_;
  Figure middle_;
  double scatter_;
  std::optional<double> lone_best_;  ///< So far ahead that it may be the only healthy one.
};

/// The recorded runs and the floors, which also hold when every GPU of a fleet is slow.
class KnownFigures {
 public:
  explicit KnownFigures(const Floors& floors);

  /// Empty where nothing is known of such a row on such a GPU.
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
