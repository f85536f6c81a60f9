#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/json_input.hpp"
#include "common/device/architecture.hpp"

namespace gpubench {

/// Maps the short name of a source to its full citation.
using Sources = std::map<std::string, std::string>;

/// Replaces the facts that `entry` gives. Throws InputError for a bad value, or for a key that is
/// neither a fact nor among `keys`.
void read_facts(const JsonNode& entry, const Sources& sources, Architecture& architecture,
                std::vector<std::string> keys = {});

/// Marks every fact as inferred, for a chip that is only assumed to match another.
void mark_inferred(Architecture& architecture);

}  // namespace gpubench
