#include "tools/cli/listing.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/base/text.hpp"

namespace gpubench {
namespace {

Page listing_page(std::span<const Benchmark> benchmarks, const Table& table) {
  Page page;
  for (const Benchmark& benchmark : benchmarks) {
    Section& axes = page.emplace_back(Section{.title = benchmark.name + ": " + benchmark.summary});
    for (const Axis& axis : benchmark.axes) {
      axes.notes.push_back(fmt::format("--{}: {} ({})",
                                       trim(axis.name + " " + describe_values(axis)), axis.help,
                                       describe_default(axis)));
    }
  }
  Section cards{.title = "Cards for --for",
                .columns = {{"card"}, {"name"}, {"arch"}, {"SMs", true}, {"memory", true}}};
  for (const Card& card : table.cards()) {
    const Device device = table.describe_card(card.name);
    cards.add_row({{card.name},
                   {card.reported.name},
                   {card.reported.arch},
                   {std::to_string(device.sms())},
                   {format_bytes(card.reported.memory_bytes)}});
  }
  page.push_back(cards);
  return page;
}

std::string listing_json(std::span<const Benchmark> benchmarks, const Table& table) {
  using Json = nlohmann::ordered_json;
  Json listing;
  for (const Benchmark& benchmark : benchmarks) {
    Json entry{{"name", benchmark.name}, {"summary", benchmark.summary}};
    for (const Axis& axis : benchmark.axes) {
      entry["axes"].push_back({{"name", axis.name},
                               {"help", fmt::format("{} ({})", axis.help, describe_default(axis))},
                               {"values", describe_values(axis)}});
    }
    listing["benchmarks"].push_back(entry);
  }
  for (const Card& card : table.cards()) {
    listing["cards"].push_back(
        {{"card", card.name}, {"name", card.reported.name}, {"arch", card.reported.arch}});
  }
  return listing.dump(1) + '\n';
}

}  // namespace

Document listing(std::span<const Benchmark> benchmarks, const Table& table) {
  return {.page = listing_page(benchmarks, table),
          .json = [text = listing_json(benchmarks, table)] { return text; }};
}

}  // namespace gpubench
