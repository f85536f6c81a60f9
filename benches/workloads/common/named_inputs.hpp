#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/measure/axis.hpp"

namespace gpubench {

/// Parses an option that takes a list of generators, or the path of one file, which goes to `read`.
template <NamedEnum Generator, class Read>
std::vector<Value> generators_or_file(std::string_view text, Read read) {
  if (lowercase(text) == "all") return choices_of<Generator>();
  std::vector<Value> generators;
  for (const std::string_view part : split(text, ',')) {
    const std::string name = lowercase(trim(part));
    if (from_name<Generator>(name)) {
      generators.emplace_back(name);
      continue;
    }
    const std::string path(text);
    std::error_code unreadable;
    const bool exists = std::filesystem::exists(path, unreadable);
    if (!exists && path.find_first_of("./") == std::string::npos)
      throw InputError(unknown_name("file or generator", name, all_names<Generator>()));
    if (!exists && part != text)
      throw InputError("there is no file " + printable(path) + "; repeat the option for each file");
    read(path);
    return {path};
  }
  return generators;
}

}  // namespace gpubench
