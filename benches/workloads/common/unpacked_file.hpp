#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct archive;   // NOLINT(readability-identifier-naming): libarchive's.
struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's.

namespace gpubench {

/// Which file of a tar archive to read. Exactly one must match.
struct ArchiveMember {
  const char* description = "file";
  bool (*matches)(const std::string& path) = [](const std::string&) { return true; };
};

/// The bytes of a file that may be compressed by gzip, bzip2 or xz, and may be a tar archive.
/// Throws InputError, or std::bad_alloc.
class UnpackedFile {
 public:
  UnpackedFile(std::string path, ArchiveMember member);
  UnpackedFile(const UnpackedFile&) = delete;
  UnpackedFile& operator=(const UnpackedFile&) = delete;

  /// Returns how much of `bytes` was filled. Zero means the end, with every checksum verified.
  std::size_t read(std::span<char> bytes);

  [[nodiscard]] bool is_compressed() const { return is_compressed_; }

 private:
  int read_input();
  bool find_member();
  [[noreturn]] void fail() const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string path_;
  ArchiveMember member_;
  std::string member_path_;
  std::vector<char> input_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  bool is_compressed_ = false;
};

}  // namespace gpubench
