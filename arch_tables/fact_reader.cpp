#include "arch_tables/fact_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

namespace gpubench {
namespace {

constexpr int kWidestWarp = 64;

auto count_up_to(int most) {
  return [most](const JsonNode& node) { return static_cast<int>(node.integer(1, most)); };
}

auto power_of_two(int least, int most) {
  return [=](const JsonNode& node) {
    const auto value = static_cast<unsigned>(node.integer(least, most));
    if (!std::has_single_bit(value)) node.fail(fmt::format("{} is not a power of two", value));
    return static_cast<int>(value);
  };
}

auto rate_up_to(double most) {
  return [most](const JsonNode& node) { return node.number(1, most); };
}

int read_lane(const JsonNode& group, std::string_view text) {
  text = trim(text);
  int lane = -1;
  const char* const end = std::from_chars(text.begin(), text.end(), lane).ptr;
  if (end != text.end() || lane < 0 || lane >= kWidestWarp) {
    group.fail(fmt::format("expected lanes such as '0-3,20-23', found '{}'", group.text()));
  }
  return lane;
}

LaneGroups read_lane_groups(const JsonNode& node) {
  LaneGroups groups;
  std::vector<int> all;
  for (const JsonNode& group : node.elements()) {
    const std::string text = group.text();
    std::vector<int>& lanes = groups.emplace_back();
    for (const std::string_view run : split(text, ',')) {
      const auto ends = split(run, '-');
      const int first = read_lane(group, ends.front());
      const int last = read_lane(group, ends.back());
      if (ends.size() > 2 || last < first) group.fail(fmt::format("'{}' is not a range", run));
      for (int lane = first; lane <= last; ++lane) lanes.push_back(lane);
    }
    all.insert(all.end(), lanes.begin(), lanes.end());
  }
  std::ranges::sort(all);
  const bool is_warp = (all.size() == 32 || all.size() == kWidestWarp) &&
                       all.back() + 1 == std::ssize(all) &&
                       std::ranges::adjacent_find(all) == all.end();
  if (!is_warp) node.fail("the groups must hold each lane of a warp of 32 or 64 once");
  return groups;
}

std::vector<int> read_pairing_masks(const JsonNode& node) {
  std::vector<int> masks;
  std::ranges::transform(node.elements(), std::back_inserter(masks), count_up_to(31));
  return masks;
}

/// Lists the table's keys: calls `visit(key, fact, read_value)` for every fact.
template <class Visit>
void for_each_fact(Architecture& chip, Visit visit) {
  visit("banks", chip.banks, power_of_two(1, 256));
  visit("bank_bytes", chip.bank_bytes, power_of_two(4, 64));
  visit("load_store_units", chip.load_store_units, count_up_to(256));
  visit("memory_multiplier", chip.memory_multiplier, count_up_to(64));
  for (const Direction direction : kDirections) {
    for (const int bits : kAccessWidths) {
      SharedPath& path = chip.shared({direction, bits});
      const std::string access = fmt::format("shared_{}_{}", name_of(direction), bits);
      const double all_banks =
          chip.banks && chip.bank_bytes ? chip.banks->value * chip.bank_bytes->value : 16384;
      visit(access + "_bytes_per_clock", path.bytes_per_clock, rate_up_to(all_banks));
      visit(access + "_lane_groups", path.lane_groups, read_lane_groups);
      visit(access + "_pairing_masks", path.pairing_masks, read_pairing_masks);
    }
  }
  const auto cache_size = [](const JsonNode& node) {
    return node.integer(1 << 12, std::int64_t{1} << 36);
  };
  visit("l1_bytes", chip.l1_bytes, cache_size);
  visit("sector_bytes", chip.sector_bytes, power_of_two(16, 1024));
  visit("dram_fetch_bytes", chip.dram_fetch_bytes, power_of_two(16, 1024));
  visit("l1_bytes_per_clock", chip.l1_bytes_per_clock, rate_up_to(16384));
  visit("l2_bytes_per_clock", chip.l2_bytes_per_clock, rate_up_to(1e6));
  visit("l2_reference_bytes_per_clock", chip.l2_reference_bytes_per_clock, rate_up_to(1e6));
  visit("l2_bytes", chip.l2_bytes, cache_size);
  visit("last_level_cache_bytes", chip.last_level_cache_bytes, cache_size);
  for (std::size_t i = 0; i < chip.arithmetic_rates.size(); ++i) {
    std::string type = names_of(Arithmetic{}).at(i);
    std::ranges::replace(type, '-', '_');
    visit(type + "_ops_per_clock", chip.arithmetic_rates.at(i),
          [](const JsonNode& node) { return node.number(0, 1e6); });
  }
}

template <class T, class ReadValue>
Fact<T> read_fact(const JsonNode& node, const Sources& sources, ReadValue read_value) {
  if (node.type() == JsonNode::Type::null) return std::nullopt;
  Sourced<T> fact{{.source = node.file()}};
  if (node.type() != JsonNode::Type::object) {
    fact.value = read_value(node);
    return fact;
  }
  node.allow_only({"value", "standing", "source", "note"});
  fact.value = read_value(node.at("value"));
  if (const auto standing = node.find("standing")) fact.standing = standing->choice<Standing>();
  if (const auto source = node.find("source")) {
    const auto cited = sources.find(source->text());
    fact.source = cited == sources.end() ? source->text() : cited->second;
  }
  if (const auto note = node.find("note")) fact.source += " (" + note->text() + ")";
  return fact;
}

}  // namespace

void read_facts(const JsonNode& entry, const Sources& sources, Architecture& architecture,
                std::vector<std::string> keys) {
  for_each_fact(architecture, [&](const std::string& key, auto&&...) { keys.push_back(key); });
  entry.allow_only(keys);

  if (const auto name = entry.find("name")) architecture.name = name->text();
  for_each_fact(architecture, [&]<class T>(const std::string& key, Fact<T>& fact, auto read_value) {
    if (const auto node = entry.find(key)) fact = read_fact<T>(*node, sources, read_value);
  });
}

void mark_inferred(Architecture& architecture) {
  for_each_fact(architecture, [](const std::string& /*key*/, auto& fact, auto /*read_value*/) {
    if (fact) fact->standing = Standing::inferred;
  });
}

}  // namespace gpubench
