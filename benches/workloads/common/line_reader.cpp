#include "benches/workloads/common/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

constexpr unsigned kBlockBytes = 1 << 20;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

LineReader::LineReader(std::string path, ArchiveMember member)
    : path_(std::move(path)), file_(path_, member) {
  next_block_ = std::async(std::launch::deferred, [this] { return read_block(); });
  refill();
  if (unread_.starts_with(kByteOrderMark)) unread_.remove_prefix(kByteOrderMark.size());
}

std::string LineReader::read_block() const {
  std::string block(kBlockBytes, '\0');
  block.resize(file_.read(block));
  return block;
}

bool LineReader::refill() {
  if (!next_block_.valid()) return false;
  const std::string more = next_block_.get();
  if (more.empty()) return false;
  // The read is deferred if there is no memory to start a thread.
  next_block_ =
      std::async(std::launch::async | std::launch::deferred, [this] { return read_block(); });
  block_.erase(0, block_.size() - unread_.size());
  unread_ = block_.append(more);
  return true;
}

std::optional<std::string_view> LineReader::next() {
  while (true) {
    const auto* const end =
        std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; });
    const auto length = static_cast<std::size_t>(end - unread_.begin());
    if (length > kBlockBytes) {
      ++line_;
      fail("the line is over the limit of " + format_bytes(kBlockBytes));
    }
    const bool is_ended = end != unread_.end();
    if (!is_ended && refill()) continue;
    if (unread_.empty()) return std::nullopt;

    const std::string_view line = unread_.substr(0, length);
    const bool completes_crlf = follows_return_ && unread_.front() == '\n';
    if (!completes_crlf) ++line_;
    follows_return_ = is_ended && *end == '\r';
    unread_.remove_prefix(is_ended ? length + 1 : length);
    if (!trim(line).empty()) return line;
  }
}

void LineReader::fail(const std::string& cause) const {
  if (file_.is_compressed() && next_block_.valid()) {
    for (std::string rest = next_block_.get(); !rest.empty();) rest = read_block();
  }
  throw InputError(
      fmt::format("{}:{}: {}", printable(path_), std::max<std::int64_t>(line_, 1), cause));
}

std::string quoted(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("'{}{}'", shown, text.size() > kLongest ? "..." : "");
}

}  // namespace gpubench
