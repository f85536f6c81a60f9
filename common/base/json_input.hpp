// Reads JSON files from users. Every error message names the file and the key.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/enum_names.hpp"
#include "common/base/text.hpp"

namespace gpubench {

inline constexpr std::int64_t kMaxJsonBytes = std::int64_t{64} << 20;

struct JsonTree;

/// The file's bytes. It stops reading once it has over `most` of them. Throws InputError.
std::string read_start(const std::string& path, std::int64_t most);

/// Replaces bytes that are not valid UTF-8, which a file name may contain.
std::string valid_utf8(const std::string& text);

/// A value in a parsed document. Accessors throw InputError when it is not what they expect.
class JsonNode {
 public:
  enum class Type : std::uint8_t { null, boolean, integer, real, text, array, object };

  static JsonNode parse(std::string_view text, const std::string& file);
  static JsonNode read(const std::string& path);

  [[nodiscard]] Type type() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<JsonNode> elements() const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonNode>> members() const;

  template <NamedEnum Enum>
  [[nodiscard]] Enum choice() const {
    if (const auto value = from_name<Enum>(lowercase(text()))) return *value;
    fail(unknown_name("value", text(), all_names<Enum>()));
  }

  [[nodiscard]] std::optional<JsonNode> find(const std::string& key) const;
  [[nodiscard]] JsonNode at(const std::string& key) const;
  void allow_only(const std::vector<std::string>& keys) const;

  [[nodiscard]] const std::string& file() const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  struct Document;

  JsonNode(std::shared_ptr<const Document> document, const JsonTree& value);
  void expect(bool holds, std::string_view expected) const;

  std::shared_ptr<const Document> document_;
  const JsonTree* value_;
};

}  // namespace gpubench
