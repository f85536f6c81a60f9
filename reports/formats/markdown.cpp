#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "common/base/text.hpp"
#include "reports/pages/page.hpp"

namespace gpubench {
namespace {

std::string escape_markdown(const std::string& text) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|~&#$";
  std::string escaped;
  for (const char c : printable(text)) {
    if (kMarkup.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

template <class TextOf>
std::string table_line(const Section& section, TextOf text_of) {
  std::string line = "|";
  for (const Column& column : section.columns) line += fmt::format(" {} |", text_of(column));
  return line + '\n';
}

std::string table(const Section& section) {
  std::string text =
      table_line(section, [](const Column& column) { return escape_markdown(column.heading); });
  text += table_line(section, [](const Column& column) { return column.numeric ? "--:" : "---"; });
  for (std::size_t row = 0; row < section.rows(); ++row) {
    text += table_line(section, [row](const Column& column) {
      const Cell& cell = column.cells[row];
      const bool stands_out = cell.tone == Tone::bad || cell.tone == Tone::doubtful;
      return stands_out ? "**" + escape_markdown(cell.text) + "**" : escape_markdown(cell.text);
    });
  }
  return text;
}

}  // namespace

std::string to_markdown(const Page& page) {
  std::vector<std::string> blocks;
  for (const Section& section : page) {
    if (!section.title.empty()) {
      blocks.push_back((section.rows() > 0 || !section.drawing.empty() ? "### " : "## ") +
                       escape_markdown(section.title) + '\n');
    }
    if (section.rows() > 0) blocks.push_back(table(section));
    std::string notes;
    for (const std::string& note : section.notes) notes += "- " + escape_markdown(note) + '\n';
    if (!notes.empty()) blocks.push_back(notes);
    std::string drawing;
    for (const std::string& line : section.drawing) drawing += printable(line) + '\n';
    // The fence must be longer than any run of backquotes in the drawing.
    const std::string fence = std::string(3 + std::ranges::count(drawing, '`'), '`') + '\n';
    if (!drawing.empty()) blocks.push_back(fmt::format("{0}{1}{0}", fence, drawing));
  }
  return join(blocks, "\n");
}

}  // namespace gpubench
