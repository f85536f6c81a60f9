#include "common/base/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <type_traits>

namespace gpubench {

std::optional<double> as_number(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

Reals as_reals(const Value& value) {
  if (const auto* integers = std::get_if<Integers>(&value))
    return {integers->begin(), integers->end()};
  if (const auto* reals = std::get_if<Reals>(&value)) return *reals;
  return {};
}

std::string to_text(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, Null>) {
          return "";
        } else if constexpr (std::is_same_v<T, Integers> || std::is_same_v<T, Reals>) {
          return fmt::to_string(fmt::join(held, ","));
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

void Fields::set(std::string_view name, Value value) {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  if (entry == entries_.end()) {
    entries_.emplace_back(name, std::move(value));
  } else {
    entry->second = std::move(value);
  }
}

void Fields::update(const Fields& others) {
  for (const auto& [name, value] : others) set(name, value);
}

bool Fields::has(std::string_view name) const {
  return std::ranges::find(entries_, name, &Entry::first) != entries_.end();
}

const Value& Fields::operator[](std::string_view name) const {
  static const Value kNull;
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  return entry == entries_.end() ? kNull : entry->second;
}

}  // namespace gpubench
