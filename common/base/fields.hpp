#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/base/enum_names.hpp"

namespace gpubench {

using Null = std::monostate;
using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;

/// A parameter, a metric or a property. Numbers are in base units.
using Value = std::variant<Null, bool, std::int64_t, double, std::string, Integers, Reals>;

template <class T>
Value or_null(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

std::optional<double> as_number(const Value& value);

/// Converts Integers or Reals to Reals. Any other value gives an empty list.
Reals as_reals(const Value& value);

/// The value as a user would type it. Null is empty.
std::string to_text(const Value& value);

/// Named values, in the order in which they were set.
class Fields {
 public:
  using Entry = std::pair<std::string, Value>;

  Fields() = default;
  Fields(std::initializer_list<Entry> entries) : entries_(entries) {}

  void set(std::string_view name, Value value);
  void update(const Fields& others);

  [[nodiscard]] bool has(std::string_view name) const;
  /// Null when there is no such name.
  [[nodiscard]] const Value& operator[](std::string_view name) const;

  [[nodiscard]] std::int64_t integer(std::string_view name) const {
    return std::get<std::int64_t>((*this)[name]);
  }
  [[nodiscard]] const std::string& text(std::string_view name) const {
    return std::get<std::string>((*this)[name]);
  }
  template <NamedEnum Enum>
  [[nodiscard]] Enum choice(std::string_view name) const {
    return from_name<Enum>(text(name)).value();
  }

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  bool operator==(const Fields&) const = default;

 private:
  std::vector<Entry> entries_;
};

}  // namespace gpubench
