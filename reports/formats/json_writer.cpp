#include <nlohmann/json.hpp>
#include <set>

#include "reports/formats/json.hpp"
#include "reports/formats/keys.hpp"

namespace gpubench {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json encode(const T& value) {
  if constexpr (Record<T>) {
    Json object = Json::object();
    for_each_key(value, [&](const char* key, const auto& member) { object[key] = encode(member); });
    return object;
  } else if constexpr (Is<T, Fields>) {
    Json object = Json::object();
    for (const auto& [key, member] : value) {
      object[key] = std::visit([](const auto& held) { return encode(held); }, member);
    }
    return object;
  } else if constexpr (Vector<T>) {
    Json array = Json::array();
    for (const auto& element : value) array.push_back(encode(element));
    return array;
  } else if constexpr (Optional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (Is<T, Null>) {
    return nullptr;
  } else {
    return value;
  }
}

std::string dump(const Json& document) {
  // A file's name need not be UTF-8.
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const Report& report) {
  Json document{{"schema_version", kSchemaVersion}};
  document.update(encode(report));
  Json& descriptions = document["benchmarks"] = Json::array();
  std::set<std::string> described{""};
  for (const Result& row : report.results) {
    if (described.insert(row.description->name).second)
      descriptions.push_back(encode(*row.description));
  }
  return dump(document);
}

std::string findings_json(ExitCode code, const std::vector<std::string>& notes,
                          const std::vector<Fields>& rows) {
  return dump({{"exit_code", static_cast<int>(code)}, {"notes", notes}, {"rows", encode(rows)}});
}

}  // namespace gpubench
