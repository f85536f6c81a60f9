#pragma once

#include <optional>

namespace gpubench {

/// Caches the most recent problem and its reference result, which consecutive cases often share.
template <class Key, class Problem>
class LatestProblem {
 public:
  template <class Make>
  Problem& get(const Key& key, Make make) {
    if (problem_ && key == key_) return *problem_;
    // Free the old problem first, so that two are never in memory.
    problem_.reset();
    key_ = key;
    return problem_.emplace(make());
  }

 private:
  Key key_;
  std::optional<Problem> problem_;
};

}  // namespace gpubench
