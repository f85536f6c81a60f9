#include "reports/reference/recordings.hpp"

#include <algorithm>
#include <filesystem>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "reports/formats/json.hpp"

namespace gpubench {

std::optional<Report> find_recording(const std::string& card) {
  const auto recording = std::ranges::find(recordings(), lowercase(card), &EmbeddedFile::name);
  if (recording == recordings().end()) return std::nullopt;
  return read_report(JsonNode::parse(recording->text, card));
}

Report load_report(const std::string& file_or_card) {
  if (!std::filesystem::is_regular_file(file_or_card)) {
    if (auto recording = find_recording(file_or_card)) return *std::move(recording);
  }
  if (file_or_card.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(file_or_card)) {
    std::vector<std::string> cards;
    for (const EmbeddedFile& each : recordings()) cards.emplace_back(each.name);
    throw InputError(file_or_card +
                     " is neither a file nor a card with a recorded run: " + join(cards));
  }
  return read_report(JsonNode::read(file_or_card));
}

}  // namespace gpubench
