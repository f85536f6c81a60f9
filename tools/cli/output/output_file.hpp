#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gpubench {

/// A file that is written whole or not at all. Failures throw InputError.
class OutputFile {
 public:
  /// Makes sure that the file could be written, and leaves it as it is.
  explicit OutputFile(std::string path);

  void write(std::string_view text) const;

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Whether writing would replace the regular file at `other`, by whatever name.
  [[nodiscard]] bool would_replace(const std::string& other) const;
  [[nodiscard]] bool holds_data() const;

 private:
  [[noreturn]] void fail(std::string_view cause) const;
  /// Writes a new file beside the target, and returns its path.
  [[nodiscard]] std::filesystem::path write_beside(std::string_view text) const;

  std::string path_;
  std::filesystem::path target_;  ///< With links resolved. Empty for a pipe or a device.
};

}  // namespace gpubench
