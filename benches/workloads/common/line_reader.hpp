#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <string_view>

#include "benches/workloads/common/unpacked_file.hpp"

namespace gpubench {

/// The lines of a text file of any size, which may be compressed or in a tar archive. Throws
/// InputError. Damage may show only at the end, so read until there is no line left.
class LineReader {
 public:
  explicit LineReader(std::string path, ArchiveMember member = {});

  /// The next line that is not blank. Valid until the next call.
  std::optional<std::string_view> next();

  /// Throws InputError with the file and the current line. If a compressed file turns out to be
  /// damaged, that is given as the cause instead.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  [[nodiscard]] std::string read_block() const;
  bool refill();

  std::string path_;
  mutable UnpackedFile file_;
  mutable std::future<std::string> next_block_;  ///< Decompressed while `block_` is parsed.
  std::string block_;
  std::string_view unread_;
  std::int64_t line_ = 0;
  bool follows_return_ = false;
};

/// Quotes text for an error message, shortened and with unprintable characters replaced.
std::string quoted(std::string_view text);

}  // namespace gpubench
