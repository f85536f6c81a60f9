// A parsed JSON document. nlohmann's own tree allocates in its destructor, so it ends the process
// when memory runs out. This one can always be freed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace gpubench {

struct JsonTree {
  struct Member;
  using Array = std::vector<JsonTree>;
  using Object = std::vector<Member>;

  /// In the order of JsonNode::Type.
  std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> value;
};

struct JsonTree::Member {
  std::string key;
  JsonTree value;
};

/// Throws InputError, which names `file`, for text that is not JSON, is nested too deep, or has an
/// object with a repeated key or too many.
JsonTree parse_json(std::string_view text, const std::string& file);

}  // namespace gpubench
