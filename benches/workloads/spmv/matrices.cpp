#include "benches/workloads/spmv/matrices.hpp"

#include "benches/workloads/common/named_inputs.hpp"
#include "benches/workloads/spmv/generators.hpp"
#include "benches/workloads/spmv/matrix_market.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace gpubench {

std::vector<Value> Matrices::parse(std::string_view text) {
  return generators_or_file<Generator>(text, [this](const std::string& path) {
    if (!files_.contains(path)) files_[path] = std::make_shared<Csr>(read_matrix_market(path));
    if (files_[path]->values.empty()) throw InputError(printable(path) + " has no entries");
  });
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
  return latest_.get({{params["matrix"], params["rows"]}, seed}, [&] {
    if (!params.has("rows")) return SparseProblem(files_.at(params.text("matrix")), seed);
    return SparseProblem(
        std::make_shared<Csr>(generate(params.choice<Generator>("matrix"),
                                       static_cast<int>(params.integer("rows")), seed)),
        seed);
  });
}

}  // namespace gpubench
