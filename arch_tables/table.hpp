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

/// A product that can be planned for without owning it.
struct Card {
  std::string name;  ///< "h100-sxm".
  Properties reported;
  /// Those that differ within an architecture, as GeForce tensor rates do. Later ones win.
  std::vector<JsonNode> facts;
};

/// Under which share of its peak `gpubench smoke` calls a GPU slow.
struct Floors {
  double of_reference = 0;       ///< Of the share in a recorded run.
  double of_reference_rate = 0;  ///< Of its arithmetic rates. The rest are for cards without one.
  double shared = 0;
  double dram = 0;
  double arithmetic = 0;
  double link = 0;
  double clock = 0;  ///< Of the rated clock.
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
