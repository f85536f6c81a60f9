// What `fleet` measures a GPU by: the healthy ones of its kind, and what is known of its card.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arch_tables/table.hpp"
#include "reports/loss.hpp"
#include "reports/report.hpp"

namespace gpubench {

/// A row beside one yardstick.
struct Comparison {
  Change change = Change::same;
  std::string text;  ///< Empty unless something is amiss.
};

/// The best of many figures of one row, which are not dragged down however many others are sick.
class HealthyPart {
 public:
  /// `figures` must not be empty.
  HealthyPart(const Result& row, std::span<const Figure> figures);

  [[nodiscard]] Comparison judge(const Figure& figure, double threshold) const;

  /// For a figure so far ahead that it may be the only healthy one.
  [[nodiscard]] std::optional<Comparison> doubt_from(const Figure& figure) const;

 private:
  const Result& row_;
  Figure middle_;
  double scatter_;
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

 private:
  struct Recording {
    DeviceRecord device;
    std::map<std::string, Result> rows;
  };

  [[nodiscard]] const Recording* recording_of(const DeviceRecord& device) const;
  [[nodiscard]] std::optional<Comparison> judge_share(const DeviceRecord& device,
                                                      const Result& row) const;

  Floors floors_;
  std::vector<Recording> recordings_;
};

}  // namespace gpubench
