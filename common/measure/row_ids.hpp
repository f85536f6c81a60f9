// A row's id names an input file without its folder, so that runs on different machines match.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/base/fields.hpp"

namespace gpubench {

/// Returns the file name with up to `folders` of its parent folders.
inline std::string path_ending(const std::string& path, int folders) {
  std::size_t slash = path.size();
  for (int i = 0; i <= folders; ++i) {
    slash = slash == 0 ? std::string::npos : path.rfind('/', slash - 1);
    if (slash == std::string::npos) return path;
  }
  return path.substr(slash + 1);
}

/// Cuts the paths of `axis` in the rows' ids down to their file names. Files whose rows would then
/// share an id keep the fewest folders that tell them apart. Ids that are already cut stay so.
template <class Row>
void shorten_paths_in_ids(const std::string& axis, std::vector<Row>& rows) {
  constexpr int kMostFolders = 16;
  struct Use {
    std::string& id;
    std::string path;
    std::size_t at;
  };
  const std::string key = "/" + axis + "=";
  std::vector<Use> uses;
  for (Row& row : rows) {
    if (!row.params.has(axis)) continue;
    const std::string path = to_text(row.params[axis]);
    const std::size_t at = row.id.find(key + path);
    if (at == std::string::npos) return;
    uses.push_back({row.id, path, at + key.size()});
  }

  std::map<std::string, int> folders;
  const auto short_id = [&](const Use& use) {
    if (folders[use.path] > kMostFolders) return use.id;
    return std::string(use.id).replace(use.at, use.path.size(),
                                       path_ending(use.path, folders[use.path]));
  };
  for (int round = 0; round <= kMostFolders; ++round) {
    std::map<std::string, std::string> path_by_id;
    std::set<std::string> ambiguous;
    for (const Use& use : uses) {
      const std::string& other = path_by_id.try_emplace(short_id(use), use.path).first->second;
      if (other != use.path) ambiguous.insert({other, use.path});
    }
    if (ambiguous.empty()) break;
    for (const std::string& path : ambiguous) folders[path] = round + 1;
  }
  for (const Use& use : uses) use.id = short_id(use);
}

}  // namespace gpubench
