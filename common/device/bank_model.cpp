#include "common/device/bank_model.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace gpubench {
namespace {

using Lanes = std::span<const std::int64_t>;

struct Banks {
  std::int64_t count;
  std::int64_t bytes;

  [[nodiscard]] std::int64_t row_bytes() const { return count * bytes; }
};

/// Assigns each lane a bank and a pass. In one pass a bank broadcasts one row to all lanes that
/// want it. Accesses are aligned, so only the first bank of each needs checking for conflicts.
std::vector<LanePlace> serve(const std::vector<int>& group, Lanes lanes, Access access,
                             Banks banks) {
  // For 4-byte accesses, Kepler interleaves its 8-byte banks every 4 bytes.
  const std::int64_t interleave = std::min<std::int64_t>(banks.bytes, access.path_bits() / 8);
  std::vector<LanePlace> places;
  std::vector<std::int64_t> rows;
  for (const int lane : group) {
    if (lanes[lane] == kIdleLane) continue;
    const std::int64_t address = lanes[lane] * access.bytes();
    const std::int64_t row = address / banks.row_bytes();
    LanePlace place{lane, static_cast<int>(address / interleave % banks.count)};
    for (std::size_t earlier = 0; earlier < places.size(); ++earlier) {
      if (places[earlier].bank != place.bank) continue;
      if (rows[earlier] == row) {
        place.pass = places[earlier].pass;
        break;
      }
      place.pass = std::max(place.pass, places[earlier].pass + 1);
    }
    places.push_back(place);
    rows.push_back(row);
  }
  return places;
}

bool pairs_up(Lanes lanes, int mask) {
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (lanes[lane] != lanes[lane ^ static_cast<std::size_t>(mask)]) return false;
  }
  return true;
}

LaneGroups join_neighbours(const LaneGroups& groups) {
  LaneGroups joined((groups.size() + 1) / 2);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    joined[i / 2].insert(joined[i / 2].end(), groups[i].begin(), groups[i].end());
  }
  return joined;
}

/// A pass takes over a cycle if no instruction moves a whole row of banks per cycle, as on Turing.
double cycles_per_pass(const Architecture& chip, Banks banks) {
  double best_rate = 0;
  for (const SharedPath& path : chip.shared_paths) {
    if (path.bytes_per_clock) best_rate = std::max(best_rate, path.bytes_per_clock->value);
  }
  return std::max(1.0, static_cast<double>(banks.row_bytes()) / best_rate);
}

}  // namespace

std::optional<BankPrediction> predict_request(const Architecture& chip, Access access,
                                              Lanes lanes) {
  const auto& [rate, lane_groups, pairing_masks] = chip.shared(access);
  if (!chip.banks || !chip.bank_bytes || !rate || !lane_groups ||
      lane_count(lane_groups->value) != lanes.size()) {
    return std::nullopt;
  }
  const Banks banks{chip.banks->value, chip.bank_bytes->value};
  BankPrediction prediction{.from = weakest({*lane_groups, *rate, *chip.banks, *chip.bank_bytes})};

  const auto pairs = [&](int mask) { return pairs_up(lanes, mask); };
  const bool joined = pairing_masks && std::ranges::any_of(pairing_masks->value, pairs);
  if (joined) prediction.from = weakest({prediction.from, *pairing_masks});
  if (access.bits < access.path_bits()) prediction.from = by_analogy(prediction.from);

  for (const auto& group : joined ? join_neighbours(lane_groups->value) : lane_groups->value) {
    std::vector<LanePlace> places = serve(group, lanes, access, banks);
    if (places.empty()) continue;
    const int passes = 1 + std::ranges::max(places, {}, &LanePlace::pass).pass;
    prediction.wavefronts += passes;
    prediction.replays += passes - 1;
    if (passes <= prediction.conflict_degree) continue;
    prediction.conflict_degree = passes;
    prediction.worst_group = std::move(places);
  }

  // A request takes as long as the slowest of the banks, the data path and the address units.
  const auto warp = static_cast<double>(lanes.size());
  const double data_cycles = warp * access.path_bits() / 8 / (joined ? 2 : 1) / rate->value;
  const double address_cycles = chip.load_store_units ? warp / chip.load_store_units->value : 0;
  prediction.cycles =
      std::max({prediction.wavefronts * cycles_per_pass(chip, banks), data_cycles, address_cycles});
  return prediction;
}

}  // namespace gpubench
