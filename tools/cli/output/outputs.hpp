#pragma once

#include <map>
#include <optional>
#include <string>

#include "reports/formats/document.hpp"
#include "tools/cli/output/console.hpp"
#include "tools/cli/output/output_file.hpp"
#include "tools/cli/request.hpp"

namespace gpubench {

/// Where a command's result goes: files, and one format or the table on stdout.
class Outputs {
 public:
  /// Throws InputError if an output file is unwritable, is also an input, or holds a measurement
  /// that this command would not replace with a new one.
  Outputs(const Request& request, const Console& console);

  /// Writes every output that it can, and returns the command's exit code. A `partial` result goes
  /// to FILE.partial if FILE already holds data.
  [[nodiscard]] ExitCode write(const Document& document, bool partial = false) const;

 private:
  void protect_measurement(const OutputFile& file, Format format) const;
  void write_file(const OutputFile& file, Format format, const std::string& text,
                  bool partial) const;

  const Console& console_;
  Request::Command command_;
  bool measures_;
  std::map<Format, OutputFile> files_;
  std::optional<Format> on_stdout_;
};

}  // namespace gpubench
