#include "common/base/json_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/errors.hpp"
#include "common/base/json_input.hpp"

namespace gpubench {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxDepth = 16;
/// Keys are found by linear search, so this bound keeps parsing from taking quadratic time.
constexpr std::size_t kMaxKeys = 1000;

class TreeBuilder final : public nlohmann::json_sax<Json> {
 public:
  explicit TreeBuilder(std::string file) : file_(std::move(file)) {}

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add({value}); }
  bool number_integer(number_integer_t value) override { return add({value}); }
  bool number_unsigned(number_unsigned_t value) override {
    return add({static_cast<std::int64_t>(std::min<number_unsigned_t>(value, INT64_MAX))});
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return add({value});
  }
  bool string(string_t& value) override { return add({value}); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return enter({JsonTree::Object()}); }
  bool start_array(std::size_t /*size*/) override { return enter({JsonTree::Array()}); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    auto& members = std::get<JsonTree::Object>(open_.back().value);
    if (std::ranges::count(members, name, &JsonTree::Member::key) > 0)
      refuse(fmt::format("key '{}' appears twice", name));
    if (members.size() == kMaxKeys) refuse(fmt::format("an object has over {} keys", kMaxKeys));
    members.push_back({name});
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    constexpr std::size_t kLongestCause = 200;
    const std::string_view tagged = error.what();
    refuse(fmt::format("not valid JSON: {}", tagged.substr(tagged.find(' ') + 1, kLongestCause)));
  }

  JsonTree root;

 private:
  bool add(JsonTree&& tree) {
    if (open_.empty()) {
      root = std::move(tree);
    } else if (auto* const elements = std::get_if<JsonTree::Array>(&open_.back().value)) {
      elements->push_back(std::move(tree));
    } else {
      std::get<JsonTree::Object>(open_.back().value).back().value = std::move(tree);
    }
    return true;
  }

  bool enter(JsonTree&& container) {
    if (open_.size() == kMaxDepth) refuse(fmt::format("nested over {} deep", kMaxDepth));
    open_.push_back(std::move(container));
    return true;
  }

  bool leave() {
    JsonTree container = std::move(open_.back());
    open_.pop_back();
    return add(std::move(container));
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", file_, problem));
  }

  std::string file_;
  std::vector<JsonTree> open_;  ///< The arrays and objects that have not ended, outermost first.
};

}  // namespace

JsonTree parse_json(std::string_view text, const std::string& file) {
  TreeBuilder builder(file);
  Json::sax_parse(text, &builder);
  return std::move(builder.root);
}

std::string valid_utf8(const std::string& text) {
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace))
      .get<std::string>();
}

}  // namespace gpubench
