// libarchive decodes the formats, except gzip: its gzip filter ignores the checksum and would
// return damaged data. So the file is read through zlib's gzread, which passes other data on
// unchanged.
#include "benches/workloads/common/unpacked_file.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {
namespace {

constexpr unsigned kInputBytes = 256 << 10;

/// Matches dot files, such as the ._NAME that macOS adds to an archive for each file.
bool is_hidden(const std::string& path) { return path[path.rfind('/') + 1] == '.'; }

}  // namespace

UnpackedFile::UnpackedFile(std::string path, ArchiveMember member)
    : path_(std::move(path)),
      member_(member),
      input_(kInputBytes),
      file_(nullptr, gzclose),
      archive_(archive_read_new(), archive_read_free) {
  if (!archive_) throw std::bad_alloc();
  file_.reset(gzopen(path_.c_str(), "rb"));
  if (!file_) fail(std::strerror(errno));
  // zlib bypasses its own buffer for reads of at least twice the buffer's size.
  gzbuffer(file_.get(), kInputBytes / 2);

  for (const auto support : {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_format_tar, archive_read_support_format_raw,
                             archive_read_support_format_empty}) {
    const int status = support(archive_.get());
    // A warning means that libarchive would run an external program for this filter.
    if (status == ARCHIVE_WARN) fail("libarchive was built without bzip2 or xz");
    if (status != ARCHIVE_OK) throw std::bad_alloc();
  }
  const auto supply = [](archive*, void* context, const void** bytes) -> la_ssize_t {
    auto& self = *static_cast<UnpackedFile*>(context);
    *bytes = self.input_.data();
    return self.read_input();
  };
  if (archive_read_open(archive_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
  is_compressed_ = gzdirect(file_.get()) == 0 || archive_filter_count(archive_.get()) > 1;

  if (!find_member() && archive_format(archive_.get()) != ARCHIVE_FORMAT_EMPTY)
    fail(fmt::format("the archive has no {}", member_.description));
}

std::size_t UnpackedFile::read(std::span<char> bytes) {
  if (member_path_.empty()) return 0;
  const la_ssize_t count = archive_read_data(archive_.get(), bytes.data(), bytes.size());
  if (count < 0) fail();
  if (count > 0) return count;

  const std::string first = std::exchange(member_path_, {});
  if (find_member()) {
    fail(fmt::format("the archive has both {} and {}: unpack the one to read", printable(first),
                     printable(member_path_)));
  }
  return 0;
}

/// Returns the bytes read, or -1 on an error, whose message stays in zlib.
int UnpackedFile::read_input() {
  const int count = gzread(file_.get(), input_.data(), kInputBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  return status == Z_OK ? count : -1;
}

/// Advances to the next matching member. A file that is not an archive counts as one match.
bool UnpackedFile::find_member() {
  archive_entry* entry = nullptr;
  while (true) {
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) break;
    // A warning is about a name that the locale cannot spell.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    const char* const path = archive_entry_pathname(entry);
    if (path == nullptr || archive_entry_filetype(entry) != AE_IFREG || is_hidden(path)) continue;
    if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW || member_.matches(path)) {
      member_path_ = path;
      return true;
    }
  }
  // The checksum of a .tar.gz comes after the end of its archive.
  for (int count = 1; count != 0 && gzdirect(file_.get()) == 0;) {
    count = read_input();
    if (count < 0) fail();
  }
  return false;
}

void UnpackedFile::fail() const {
  int status = Z_OK;
  // zlib's message starts with the path.
  const std::string_view message = gzerror(file_.get(), &status);
  if (status == Z_MEM_ERROR || archive_errno(archive_.get()) == ENOMEM) throw std::bad_alloc();
  const char* const archives = archive_error_string(archive_.get());
  std::string_view cause = archives != nullptr ? archives : "unreadable data";
  if (status != Z_OK) cause = message.substr(path_.size() + 2);
  if (status == Z_ERRNO) fail(std::string(cause));
  fail(fmt::format("the file is damaged or cut off ({})", printable(cause)));
}

void UnpackedFile::fail(const std::string& cause) const {
  throw InputError(fmt::format("cannot read {}: {}", printable(path_), cause));
}

}  // namespace gpubench
