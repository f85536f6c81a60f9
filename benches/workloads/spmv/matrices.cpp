#include "benches/workloads/spmv/matrices.hpp"

#include <algorithm>
#include <filesystem>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "benches/workloads/spmv/generators.hpp"
#include "benches/workloads/spmv/matrix_market.hpp"
#include "common/axis.hpp"

namespace gpubench {

std::vector<Value> Matrices::parse(std::string_view text) {
  if (lowercase(text) == "all") return choices_of<Generator>();
  std::vector<Value> generators;
  const std::string path(text);
  for (const std::string_view part : split(text, ',')) {
    const std::string name = lowercase(trim(part));
    if (from_name<Generator>(name)) {
      generators.emplace_back(name);
      continue;
    }
    std::error_code unreadable;
    if (path.find_first_of("./") == std::string::npos && !std::filesystem::exists(path, unreadable))
      throw InputError(unknown_name("file or generator", name, all_names<Generator>()));
    if (!files_.contains(path)) files_[path] = std::make_shared<Csr>(read_matrix_market(path));
    if (files_[path]->values.empty()) throw InputError(printable(path) + " has no entries");
    return {path};
  }
  return generators;
}

const CsrSize& Matrices::size(const Fields& params) {
  const auto [entry, is_new] = sizes_.try_emplace({params["matrix"], params["rows"]});
  if (is_new) {
    entry->second = params.has("rows") ? generated_size(params.choice<Generator>("matrix"),
                                                        static_cast<int>(params.integer("rows")))
                                       : files_.at(params.text("matrix"))->size();
  }
  return entry->second;
}

SparseProblem& Matrices::problem(const Fields& params, std::uint64_t seed) {
  const std::pair key{Key{params["matrix"], params["rows"]}, seed};
  if (latest_ && latest_key_ == key) return *latest_;
  latest_.reset();
  latest_key_ = key;
  if (!params.has("rows")) return latest_.emplace(files_.at(params.text("matrix")), seed);
  return latest_.emplace(
      std::make_shared<Csr>(generate(params.choice<Generator>("matrix"),
                                     static_cast<int>(params.integer("rows")), seed)),
      seed);
}

}  // namespace gpubench
