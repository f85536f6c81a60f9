#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "common/base/text.hpp"
#include "reports/pages/page.hpp"

namespace gpubench {
namespace {

constexpr std::size_t kGap = 2;
constexpr std::size_t kBarCells = 10;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, starts_character);
}

/// Shortens text by eliding its middle, since formulas and paths differ most at their ends.
std::string cut_to(const std::string& text, std::size_t width) {
  const std::size_t length = width_of(text);
  if (length <= width) return text;
  const std::size_t head = width / 3;
  std::string cut;
  std::size_t seen = 0;
  for (const char byte : text) {
    if (starts_character(byte) && seen++ == head) cut += "…";
    if (seen <= head || seen > head + 1 + length - width) cut += byte;
  }
  return cut;
}

std::string bar(double fraction) {
  const auto filled = std::lround(std::clamp(fraction, 0.0, 1.0) * kBarCells);
  return fmt::format(" {:█<{}}{:·<{}}", "", filled, "", kBarCells - filled);
}

/// Breaks at spaces, and indents the lines after the first.
std::string wrap(const std::string& text) {
  std::string wrapped;
  std::size_t used = 0;
  for (const std::string_view word : split(text, ' ')) {
    const bool breaks = used > 0 && used + 1 + width_of(word) > kTerminalColumns;
    std::string_view before = used > 0 ? " " : "";
    if (breaks) before = "\n    ";
    wrapped.append(before).append(word);
    used = (breaks ? before.size() - 1 : used + before.size()) + width_of(word);
  }
  return wrapped;
}

class Painter {
 public:
  explicit Painter(bool colour) : colour_(colour) {}

  [[nodiscard]] std::string bold(const std::string& text) const { return paint("1", text); }
  [[nodiscard]] std::string faint(const std::string& text) const { return paint("2", text); }
  [[nodiscard]] std::string toned(Tone tone, const std::string& text) const {
    constexpr std::array kCodes{"", "32", "33", "31"};
    return tone == Tone::plain ? text : paint(kCodes.at(static_cast<std::size_t>(tone)), text);
  }

 private:
  [[nodiscard]] std::string paint(std::string_view code, const std::string& text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
  }

  bool colour_;
};

struct Layout {
  std::vector<std::size_t> widths;  ///< The width of each column's text.
  std::vector<std::size_t> bars;    ///< The width reserved for a bar after the text.

  [[nodiscard]] std::size_t excess() const {
    const std::size_t total = std::reduce(widths.begin(), widths.end()) +
                              std::reduce(bars.begin(), bars.end()) + kGap * (widths.size() - 1);
    return total - std::min(total, kTerminalColumns);
  }
};

/// Makes a table fit by cutting its widest columns, such as lane patterns, and then its bars.
Layout lay_out(const std::vector<Column>& columns) {
  constexpr std::size_t kNarrowestCut = 16;
  Layout layout;
  for (const Column& column : columns) {
    std::size_t width = width_of(column.heading);
    bool has_bar = false;
    for (const Cell& cell : column.cells) {
      width = std::max(width, width_of(cell.text));
      has_bar = has_bar || cell.bar;
    }
    layout.widths.push_back(std::min(width, kTerminalColumns));
    layout.bars.push_back(has_bar ? 1 + kBarCells : 0);
  }
  while (layout.excess() > 0) {
    std::size_t& widest = *std::ranges::max_element(layout.widths);
    if (widest <= kNarrowestCut) break;
    --widest;
  }
  if (layout.excess() > 0) std::ranges::fill(layout.bars, 0);
  return layout;
}

template <class CellOf>
std::string draw_line(const std::vector<Column>& columns, const Layout& layout, Painter painter,
                      CellOf cell_of) {
  std::string line;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Cell cell = cell_of(columns[i]);
    const std::string text = cut_to(printable(cell.text), layout.widths[i]);
    const std::string padding(layout.widths[i] - width_of(text), ' ');
    const std::string painted = painter.toned(cell.tone, text);
    line += columns[i].numeric ? padding + painted : painted + padding;
    line += cell.bar && layout.bars[i] > 0 ? bar(*cell.bar) : std::string(layout.bars[i], ' ');
    line.append(kGap, ' ');
  }
  return line.erase(line.find_last_not_of(' ') + 1);
}

std::string draw_table(const Section& section, Painter painter) {
  const Layout layout = lay_out(section.columns);
  const auto heading = [](const Column& column) { return Cell{column.heading}; };
  std::string text = painter.faint(draw_line(section.columns, layout, painter, heading)) + '\n';
  for (std::size_t row = 0; row < section.rows(); ++row) {
    const auto cell = [row](const Column& column) { return column.cells[row]; };
    text += draw_line(section.columns, layout, painter, cell) + '\n';
  }
  return text;
}

}  // namespace

std::string to_terminal(const Page& page, bool colour) {
  const Painter painter(colour);
  std::vector<std::string> blocks;
  for (const Section& section : page) {
    std::string& text = blocks.emplace_back();
    if (!section.title.empty()) text += painter.bold(wrap(printable(section.title))) + '\n';
    if (section.rows() > 0) text += draw_table(section, painter);
    for (const std::string& note : section.notes) text += wrap(printable(note)) + '\n';
    for (const std::string& line : section.drawing) text += printable(line) + '\n';
  }
  return join(blocks, "\n");
}

}  // namespace gpubench
