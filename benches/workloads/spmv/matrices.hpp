#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "benches/workloads/common/latest_problem.hpp"
#include "benches/workloads/spmv/problem.hpp"
#include "common/base/fields.hpp"

namespace gpubench {

/// The matrices of a run, each read or generated once. A case names one by its `matrix` and, for a
/// generator, its `rows`.
class Matrices {
 public:
  /// Parses one --matrix argument: a list of generators, or a file, which is read at once.
  std::vector<Value> parse(std::string_view text);

  const CsrSize& size(const Fields& params);

  /// Only the most recent problem is cached, so a later call may invalidate the reference.
  SparseProblem& problem(const Fields& params, std::uint64_t seed);

 private:
  using Key = std::pair<Value, Value>;

  std::map<std::string, std::shared_ptr<const Csr>> files_;
  std::map<Key, CsrSize> sizes_;
  LatestProblem<std::pair<Key, std::uint64_t>, SparseProblem> latest_;
};

}  // namespace gpubench
