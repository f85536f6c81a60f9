// What a person reads, before it is drawn for a terminal or as Markdown.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpubench {

enum class Tone : std::uint8_t { plain, good, doubtful, bad };

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
  std::optional<double> bar;  ///< A fraction, drawn after the text.
};

struct Column {
  std::string heading;
  bool numeric = false;
  std::vector<Cell> cells;
};

struct Section {
  std::string title;
  std::vector<Column> columns;  ///< All of one length.
  std::vector<std::string> notes;
  std::vector<std::string> drawing;  ///< Lines in a fixed-width font.

  void add_row(const std::vector<Cell>& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) columns.at(i).cells.push_back(cells[i]);
  }
  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns[0].cells.size(); }
};

using Page = std::vector<Section>;

inline constexpr std::size_t kTerminalColumns = 100;

std::string to_terminal(const Page& page, bool colour);
std::string to_markdown(const Page& page);

}  // namespace gpubench
