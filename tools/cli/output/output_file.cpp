#include "tools/cli/output/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>
#include <utility>

#include "common/base/errors.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

/// Returns errno, or 0.
int write_all(const fs::path& path, const char* mode, std::string_view text) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return errno;
  int error = std::fwrite(text.data(), 1, text.size(), file) == text.size() ? 0 : errno;
  if (std::fclose(file) != 0) error = errno;
  return error;
}

/// Pipes, devices and paths such as /dev/stdout must be written in place, not replaced by a rename.
bool is_stream(const std::string& path, fs::file_status status) {
  return fs::is_other(status) || path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
}

fs::path resolve(fs::path path) {
  // weakly_canonical alone would stop at a link whose target does not exist yet.
  while (!fs::exists(path) && fs::is_symlink(path))
    path = path.parent_path() / fs::read_symlink(path);
  return fs::weakly_canonical(fs::absolute(path));
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  try {
    const fs::file_status status = fs::status(path_);
    if (fs::is_directory(status) || path_.ends_with('/')) fail("it is a directory");
    if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) fail(std::strerror(errno));
    if (is_stream(path_, status)) return;
    target_ = resolve(path_);
    fs::remove(write_beside("\n"));
  } catch (const fs::filesystem_error& error) {
    fail(error.code().message());
  }
}

void OutputFile::write(std::string_view text) const {
  if (target_.empty()) {
    if (const int error = write_all(path_, "a", text)) fail(std::strerror(error));
    return;
  }
  const fs::path fresh = write_beside(text);
  std::error_code error;
  const fs::file_status old = fs::status(target_, error);
  if (fs::exists(old)) fs::permissions(fresh, old.permissions(), error);
  fs::rename(fresh, target_, error);
  if (error) fail(fmt::format("{}; the result is in {}", error.message(), fresh.string()));
}

bool OutputFile::would_replace(const std::string& other) const {
  std::error_code ignored;
  return !target_.empty() && target_ == fs::weakly_canonical(fs::absolute(other), ignored);
}

bool OutputFile::holds_data() const {
  std::error_code error;
  return fs::file_size(target_, error) > 0 && !error;
}

fs::path OutputFile::write_beside(std::string_view text) const {
  // The name is random, because process ids can collide on cluster nodes that share a directory.
  fs::path fresh = target_.parent_path() / fmt::format(".gpubench-{:08x}", std::random_device()());
  if (const int error = write_all(fresh, "wx", text)) {
    static_cast<void>(std::remove(fresh.c_str()));
    fail(std::strerror(error));
  }
  return fresh;
}

void OutputFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("cannot write {}: {}", path_, cause));
}

}  // namespace gpubench
