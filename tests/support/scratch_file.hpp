#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace gpubench::testing {

/// A temporary file with the given contents, which the destructor deletes.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& bytes) {
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  ~ScratchFile() { unlink(path_.c_str()); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_ =
      std::filesystem::temp_directory_path() / ("Gpubench " + std::to_string(getpid()) + ".txt");
};

}  // namespace gpubench::testing
