#pragma once

#include <string_view>

namespace gpubench {

/// A data file that cmake/Embed.cmake compiled into the program.
struct EmbeddedFile {
  std::string_view name;  ///< Without folder and extension.
  std::string_view text;
};

}  // namespace gpubench
