#include "benches/workloads/common/line_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gpubench {
namespace {

constexpr unsigned kBlockBytes = 1 << 20;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

LineReader::LineReader(std::string path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose) {
  if (!file_)
    throw InputError(fmt::format("cannot read {}: {}", printable(path_), std::strerror(errno)));
  gzbuffer(file_.get(), kBlockBytes / 4);
  next_block_ = std::async(std::launch::deferred, [this] { return read_block(); });
  refill();
  if (unread_.starts_with(kByteOrderMark)) unread_.remove_prefix(kByteOrderMark.size());
}

std::string LineReader::read_block() const {
  std::string block(kBlockBytes, '\0');
  const int count = gzread(file_.get(), block.data(), kBlockBytes);
  int status = Z_OK;
  // zlib's message starts with the path.
  const char* const message = gzerror(file_.get(), &status);
  if (status != Z_OK) throw InputError("cannot read " + printable(message));
  block.resize(count);
  return block;
}

bool LineReader::refill() {
  if (!next_block_.valid()) return false;
  const std::string more = next_block_.get();
  if (more.empty()) return false;
  next_block_ = std::async(std::launch::async, [this] { return read_block(); });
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
