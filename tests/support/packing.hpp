// Compressed files and tar archives, made in memory.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <string>
#include <utility>
#include <vector>

namespace gpubench::testing {

using Members = std::vector<std::pair<std::string, std::string>>;  ///< Paths and their bytes.
using ArchiveOption = int (*)(archive*);

inline std::string pack(ArchiveOption format, ArchiveOption filter, const Members& members) {
  std::string packed;
  archive* const out = archive_write_new();
  format(out);
  filter(out);
  archive_write_set_bytes_in_last_block(out, 1);
  const auto append = [](archive*, void* to, const void* bytes, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return size;
  };
  archive_write_open(out, &packed, nullptr, append, nullptr);
  for (const auto& [path, bytes] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, path.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, bytes.size());
    archive_write_header(out, entry);
    archive_write_data(out, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(out);
  return packed;
}

inline std::string compressed(const std::string& bytes,
                              ArchiveOption filter = archive_write_add_filter_gzip) {
  return pack(archive_write_set_format_raw, filter, {{"data", bytes}});
}

inline std::string tar(const Members& members) {
  return pack(archive_write_set_format_ustar, archive_write_add_filter_none, members);
}

}  // namespace gpubench::testing
