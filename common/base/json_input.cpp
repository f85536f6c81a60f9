#include "common/base/json_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "common/base/errors.hpp"
#include "common/base/host_memory.hpp"
#include "common/base/json_tree.hpp"

namespace gpubench {
namespace {

/// The keys and indices that lead from `tree` to `value`, as in ".results[2].id". Only an error
/// needs them, so they are searched for then, and reading does not pay for them.
std::optional<std::string> path_to(const JsonTree& value, const JsonTree& tree) {
  if (&tree == &value) return "";
  if (const auto* array = std::get_if<JsonTree::Array>(&tree.value)) {
    for (std::size_t i = 0; i < array->size(); ++i) {
      if (const auto rest = path_to(value, (*array)[i])) return fmt::format("[{}]{}", i, *rest);
    }
  } else if (const auto* object = std::get_if<JsonTree::Object>(&tree.value)) {
    for (const auto& [key, member] : *object) {
      if (const auto rest = path_to(value, member)) return fmt::format(".{}{}", key, *rest);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string read_start(const std::string& path, std::int64_t most) {
  return with_oom_context("reading " + path, [&] {
    std::ifstream stream(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 16> chunk{};
    while (stream.read(chunk.data(), chunk.size()).gcount() > 0) {
      bytes.append(chunk.data(), stream.gcount());
      if (std::ssize(bytes) > most) return bytes;
    }
    if (!stream.eof()) throw InputError(fmt::format("cannot read {}: {}", path, strerror(errno)));
    return bytes;
  });
}

struct JsonNode::Document {
  std::string file;
  JsonTree root;
};

JsonNode::JsonNode(std::shared_ptr<const Document> document, const JsonTree& value)
    : document_(std::move(document)), value_(&value) {}

JsonNode JsonNode::parse(std::string_view text, const std::string& file) {
  if (trim(text).empty()) throw InputError(file + ": the file is empty");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError(file + ": the file is UTF-16; save it as UTF-8");
  }
  const auto document = with_oom_context("reading " + file, [&] {
    return std::make_shared<const Document>(Document{file, parse_json(text, file)});
  });
  return {document, document->root};
}

JsonNode JsonNode::read(const std::string& path) {
  const std::string text = read_start(path, kMaxJsonBytes);
  if (std::ssize(text) > kMaxJsonBytes) {
    throw InputError(fmt::format("{}: over the limit of {}", path, format_bytes(kMaxJsonBytes)));
  }
  return parse(text, path);
}

JsonNode::Type JsonNode::type() const { return static_cast<Type>(value_->value.index()); }

bool JsonNode::boolean() const {
  expect(type() == Type::boolean, "true or false");
  return std::get<bool>(value_->value);
}

double JsonNode::number() const {
  if (type() == Type::integer) return static_cast<double>(std::get<std::int64_t>(value_->value));
  expect(type() == Type::real, "a number");
  return std::get<double>(value_->value);
}

double JsonNode::number(double least, double most) const {
  const double value = number();
  if (value < least || value > most) {
    fail(fmt::format("{} is outside the range {} to {}", value, least, most));
  }
  return value;
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t most) const {
  // Read as a double, because jq and some editors write 4294967296 back as 4.294967296e9.
  const double value = number(static_cast<double>(least), static_cast<double>(most));
  if (value != std::trunc(value)) fail(fmt::format("expected a whole number, found {}", value));
  return static_cast<std::int64_t>(value);
}

std::string JsonNode::text() const {
  expect(type() == Type::text, "a string");
  return std::get<std::string>(value_->value);
}

std::vector<JsonNode> JsonNode::elements() const {
  expect(type() == Type::array, "an array");
  std::vector<JsonNode> nodes;
  for (const JsonTree& element : std::get<JsonTree::Array>(value_->value)) {
    nodes.push_back({document_, element});
  }
  return nodes;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
  expect(type() == Type::object, "an object");
  std::vector<std::pair<std::string, JsonNode>> nodes;
  for (const auto& [key, value] : std::get<JsonTree::Object>(value_->value))
    nodes.emplace_back(key, JsonNode(document_, value));
  return nodes;
}

std::optional<JsonNode> JsonNode::find(const std::string& key) const {
  expect(type() == Type::object, "an object");
  for (const auto& [name, value] : std::get<JsonTree::Object>(value_->value)) {
    if (name == key) return JsonNode(document_, value);
  }
  return std::nullopt;
}

JsonNode JsonNode::at(const std::string& key) const {
  if (auto found = find(key)) return *std::move(found);
  fail(fmt::format("key '{}' is missing", key));
}

void JsonNode::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : members()) {
    if (std::ranges::find(keys, key) == keys.end()) fail(unknown_name("key", key, keys));
  }
}

const std::string& JsonNode::file() const { return document_->file; }

void JsonNode::fail(std::string_view problem) const {
  std::string path = path_to(*value_, document_->root).value();
  if (path.starts_with('.')) path.erase(0, 1);
  throw InputError(fmt::format("{}: {}{}{}", file(), path, path.empty() ? "" : ": ", problem));
}

void JsonNode::expect(bool holds, std::string_view expected) const {
  constexpr std::array kNames{"null", "boolean", "number", "number", "string", "array", "object"};
  if (!holds)
    fail(fmt::format("expected {}, found {}", expected, kNames.at(value_->value.index())));
}

}  // namespace gpubench
