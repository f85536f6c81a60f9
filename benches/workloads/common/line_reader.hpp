#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's.

namespace gpubench {

/// The lines of a text file of any size, which may be gzipped. Throws InputError.
class LineReader {
 public:
  explicit LineReader(std::string path);

  /// The next line that is not blank. Valid until the next call.
  std::optional<std::string_view> next();

  /// Names the file, and the line that was returned last.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  [[nodiscard]] std::string read_block() const;
  bool refill();

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::future<std::string> next_block_;  ///< Read and inflated while this one is parsed.
  std::string block_;
  std::string_view unread_;
  std::int64_t line_ = 0;
  bool follows_return_ = false;
};

/// A part of a file's line, as an error message can show it.
std::string quoted(std::string_view text);

}  // namespace gpubench
