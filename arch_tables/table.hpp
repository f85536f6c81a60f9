#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arch_tables/fact_reader.hpp"
#include "common/base/embedded_file.hpp"
#include "common/base/json_input.hpp"
#include "common/device/device.hpp"

namespace gpubench {

/// A GPU product that `--for` can plan a run for without the hardware.
struct Card {
  std::string name;  ///< "h100-sxm".
  Properties reported;
  /// Facts that differ between cards of one architecture, such as GeForce tensor rates. Later
  /// entries override earlier ones.
  std::vector<JsonNode> facts;
};

/// The thresholds below which `gpubench smoke` calls a GPU slow. The four without a comment are
/// fractions of the peak, mainly for cards that have no recorded run.
struct Floors {
  double of_reference = 0;       ///< Multiplies the recorded run's fraction of peak.
  double of_reference_rate = 0;  ///< Multiplies the recorded run's arithmetic rates.
  double shared = 0;
  double dram = 0;
  double arithmetic = 0;
  double link = 0;
  double clock = 0;  ///< Multiplies the rated clock.
};

/// The architectures and cards that the program knows. docs/architectures.md has the file format.
class Table {
 public:
  using Architectures = std::map<std::string, Architecture>;

  static Table built_in();

  /// Adds a file's entries. Where an entry exists, the keys that the file gives replace its own.
  void merge(const JsonNode& file);

  [[nodiscard]] const Floors& floors() const { return floors_; }
  [[nodiscard]] const std::vector<Card>& cards() const { return cards_; }
  [[nodiscard]] const Architectures& architectures() const { return architectures_; }

  /// Joins what a runtime reported with what the table knows.
  [[nodiscard]] Device describe(const Properties& reported) const;
  [[nodiscard]] Device describe_card(std::string_view name) const;

 private:
  void merge_section(const JsonNode& section, Architectures& known);
  [[nodiscard]] Architecture copy_of(const JsonNode& like) const;
  void merge_card(const std::string& name, const JsonNode& entry);
  [[nodiscard]] Device describe(const Properties& reported, const Card* card) const;

  Sources sources_;
  Floors floors_;
  Architectures families_;
  Architectures architectures_;
  std::vector<Card> cards_;
};

/// The files of arch_tables/data, in the order in which they are merged.
std::span<const EmbeddedFile> built_in_table_files();

}  // namespace gpubench
