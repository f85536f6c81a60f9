#include "reports/formats/migration.hpp"

#include <algorithm>

namespace gpubench {
namespace {

struct Rule {
  std::string id_start;
  std::string id_part;
  double least_variability = 0;
  double least_size = 0;
  LimitedBy limited_by = LimitedBy::gpu;

  [[nodiscard]] bool is_met_by(const Result& row) const {
    return row.id.starts_with(id_start) && row.id.find(id_part) != std::string::npos &&
           row.variability.value_or(0) >= least_variability &&
           as_number(row.params["size"]).value_or(0) >= least_size;
  }
};

std::vector<Rule> read_rules() {
  std::vector<Rule> rules;
  for (const JsonNode& entry : first_release().at("limited_by").elements()) {
    Rule& rule = rules.emplace_back(Rule{.id_start = entry.at("id_start").text(),
                                         .limited_by = entry.at("is").choice<LimitedBy>()});
    if (const auto part = entry.find("id_part")) rule.id_part = part->text();
    if (const auto least = entry.find("least_variability"))
      rule.least_variability = least->number();
    if (const auto least = entry.find("least_size")) rule.least_size = least->number();
  }
  return rules;
}

}  // namespace

const JsonNode& first_release() {
  static const JsonNode kFile = JsonNode::parse(migration_files().front().text, "migration");
  return kFile;
}

void add_limited_by(Result& row) {
  if (row.limited_by) return;
  static const std::vector<Rule> kRules = read_rules();
  const auto rule =
      std::ranges::find_if(kRules, [&](const Rule& each) { return each.is_met_by(row); });
  row.limited_by = rule == kRules.end() ? LimitedBy::gpu : rule->limited_by;
}

}  // namespace gpubench
