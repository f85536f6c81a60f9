#include "arch_tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/errors.hpp"

namespace gpubench {
namespace {

constexpr std::int64_t kTableVersion = 1;
constexpr std::int64_t kLargestProperty = std::int64_t{1} << 44;

/// Rejects a name that no runtime reports, since its entry would never match a GPU.
void check_arch_name(const JsonNode& node, const std::string& name) {
  const bool has_prefix = name.starts_with("sm_") || name.starts_with("gfx");
  const char* const digits = name.starts_with("gfx") ? "0123456789abcdef" : "0123456789";
  if (!has_prefix || name.size() < 5 || name.find_first_not_of(digits, 3) != std::string::npos) {
    node.fail(fmt::format("'{}' is not an architecture name such as sm_90 or gfx90a", name));
  }
}

/// Rejects facts that are valid alone but contradict the architecture's other facts.
void check_consistent(const JsonNode& entry, const std::string& name, const Architecture& chip) {
  if (chip.l2_bytes && chip.last_level_cache_bytes &&
      chip.last_level_cache_bytes->value < chip.l2_bytes->value) {
    entry.fail("last_level_cache_bytes is below l2_bytes");
  }
  const std::size_t warp = name.starts_with("gfx9") ? 64 : 32;
  for (const SharedPath& path : chip.shared_paths) {
    if (path.bytes_per_clock && chip.banks && chip.bank_bytes &&
        path.bytes_per_clock->value > chip.banks->value * chip.bank_bytes->value) {
      entry.fail(fmt::format("banks x bank_bytes is below a shared_*_bytes_per_clock of {}",
                             path.bytes_per_clock->value));
    }
    const bool is_chip = name.starts_with("sm_") || name.starts_with("gfx");
    if (is_chip && path.lane_groups && lane_count(path.lane_groups->value) != warp) {
      entry.fail(fmt::format("shared_*_lane_groups must cover the {} lanes of its warps", warp));
    }
  }
}

void read_floors(const JsonNode& node, Floors& floors) {
  const std::map<std::string, double*> members{{"of_reference", &floors.of_reference},
                                               {"of_reference_rate", &floors.of_reference_rate},
                                               {"shared", &floors.shared},
                                               {"dram", &floors.dram},
                                               {"arithmetic", &floors.arithmetic},
                                               {"link", &floors.link},
                                               {"clock", &floors.clock}};
  std::vector<std::string> keys;
  for (const auto& [key, member] : members) {
    keys.push_back(key);
    if (const auto share = node.find(key)) *member = share->number(0, 1);
  }
  node.allow_only(keys);
}

void check_plausible(const JsonNode& entry, const Properties& card) {
  constexpr std::int64_t kMostMultiprocessors = 65536;
  constexpr std::int64_t kSlowestClockHz = 1'000'000;
  if (card.warp_size != 32 && card.warp_size != 64) entry.at("warp_size").fail("must be 32 or 64");
  if (card.multiprocessors > kMostMultiprocessors) {
    entry.at("multiprocessors").fail(fmt::format("must be {} at most", kMostMultiprocessors));
  }
  if (card.shared_bytes_per_block > card.shared_bytes_per_multiprocessor)
    entry.fail("shared_bytes_per_block is above shared_bytes_per_multiprocessor");
  if (card.memory_bus_bits % 8 != 0) entry.at("memory_bus_bits").fail("must be a multiple of 8");
  for (const char* key : {"source", "note"}) {
    if (const auto text = entry.find(key)) static_cast<void>(text->text());
  }
  for (const auto& [key, hz] :
       {std::pair{"clock_hz", card.clock_hz}, {"memory_clock_hz", card.memory_clock_hz}}) {
    if (hz != 0 && hz < kSlowestClockHz) entry.at(key).fail("too low; the unit is Hz, not MHz");
  }
}

}  // namespace

Table Table::built_in() {
  Table table;
  for (const EmbeddedFile& file : built_in_table_files()) {
    table.merge(JsonNode::parse(file.text, std::string(file.name)));
  }
  return table;
}

void Table::merge(const JsonNode& file) {
  if (const auto version = file.find("table_version");
      version && version->integer(1, kLargestProperty) > kTableVersion) {
    version->fail("this table needs a newer gpubench");
  }
  file.allow_only({"table_version", "sources", "families", "architectures", "cards", "floors"});
  if (const auto floors = file.find("floors")) read_floors(*floors, floors_);
  if (const auto sources = file.find("sources")) {
    for (const auto& [key, citation] : sources->members()) sources_[key] = citation.text();
  }
  if (const auto section = file.find("families")) {
    for (const auto& [name, entry] : section->members()) {
      if (families_.contains(lowercase(name)))
        entry.fail("a family cannot be changed, because its members have copied it; change them");
    }
    merge_section(*section, families_);
  }
  if (const auto section = file.find("architectures")) {
    for (const auto& [name, entry] : section->members()) check_arch_name(entry, lowercase(name));
    merge_section(*section, architectures_);
  }
  if (const auto cards = file.find("cards")) {
    for (const auto& [name, entry] : cards->members()) merge_card(lowercase(name), entry);
  }
}

void Table::merge_section(const JsonNode& section, Architectures& known) {
  // An entry is merged after the one that its "like" names, so keys may come in any order.
  auto waiting = section.members();
  const auto is_ready = [&](const auto& candidate) {
    const auto like = candidate.second.find("like");
    return !like || std::ranges::none_of(waiting, [&](const auto& other) {
      return lowercase(other.first) == lowercase(like->text());
    });
  };
  while (!waiting.empty()) {
    const auto next = std::ranges::find_if(waiting, is_ready);
    if (next == waiting.end()) waiting.front().second.at("like").fail("forms a cycle");
    const auto& [name, entry] = *next;
    if (const auto like = entry.find("like")) {
      Architecture copy = copy_of(*like);
      known[lowercase(name)] = std::move(copy);
    }
    read_facts(entry, sources_, known[lowercase(name)], {"name", "like"});
    check_consistent(entry, lowercase(name), known[lowercase(name)]);
    waiting.erase(next);
  }
}

Architecture Table::copy_of(const JsonNode& like) const {
  const std::string name = lowercase(like.text());
  if (families_.contains(name)) return families_.at(name);
  if (!architectures_.contains(name)) {
    std::vector<std::string> known;
    for (const auto& entry : architectures_) known.push_back(entry.first);
    for (const auto& entry : families_) known.push_back(entry.first);
    like.fail(unknown_name("architecture", name, known));
  }
  Architecture copy = architectures_.at(name);
  copy.name.clear();
  mark_inferred(copy);
  return copy;
}

void Table::merge_card(const std::string& name, const JsonNode& entry) {
  auto card = std::ranges::find(cards_, name, &Card::name);
  const bool is_new = card == cards_.end();
  if (is_new) card = cards_.insert(card, Card{.name = name});
  Properties& reported = card->reported;

  std::vector<std::string> keys{"name", "arch", "source", "note", "facts"};
  for_each_number(reported, [&](const char* key, auto&&...) { keys.emplace_back(key); });
  entry.allow_only(keys);

  const auto given = [&](const char* key) { return is_new ? entry.at(key) : entry.find(key); };
  if (const auto node = given("name")) reported.name = node->text();
  if (const auto node = given("arch")) {
    reported.arch = lowercase(node->text());
    check_arch_name(*node, reported.arch);
  }
  for_each_number(reported, [&](const char* key, std::int64_t& number, std::int64_t least) {
    if (const auto node = given(key)) number = node->integer(least, kLargestProperty);
  });
  check_plausible(entry, reported);
  if (const auto facts = entry.find("facts")) {
    card->facts.push_back(*facts);
    static_cast<void>(describe(reported, &*card));  // Reports a bad fact now, not on first use.
  }
}

Device Table::describe(const Properties& reported) const {
  const auto card = std::ranges::find_if(cards_, [&](const Card& known) {
    // Some drivers put the vendor's name before the card's, so only the end is compared.
    return reported.name.ends_with(known.reported.name) && known.reported.arch == reported.arch;
  });
  if (card == cards_.end()) return describe(reported, nullptr);
  const bool is_smaller = reported.multiprocessors < card->reported.multiprocessors;
  Device device = describe(reported, is_smaller ? nullptr : &*card);
  device.smaller_than_its_card = is_smaller;
  return device;
}

Device Table::describe_card(std::string_view name) const {
  const auto card = std::ranges::find(cards_, lowercase(trim(name)), &Card::name);
  if (card != cards_.end()) return describe(card->reported, &*card);
  std::vector<std::string> known;
  std::ranges::transform(cards_, std::back_inserter(known), &Card::name);
  throw InputError(unknown_name("card", name, known));
}

Device Table::describe(const Properties& reported, const Card* card) const {
  Device device{.reported = reported};
  if (architectures_.contains(reported.arch))
    device.architecture = architectures_.at(reported.arch);
  if (card != nullptr) {
    device.card = card->name;
    for (const JsonNode& facts : card->facts) read_facts(facts, sources_, device.architecture);
  }
  return device;
}

}  // namespace gpubench
