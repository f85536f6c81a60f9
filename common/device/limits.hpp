// Computes peak rates from what is known about a device.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/device/device.hpp"

namespace gpubench {

enum class Basis : std::uint8_t { unknown, theoretical, model, reference };
constexpr auto names_of(Basis /*tag*/) {
  return std::array{"unknown", "theoretical", "model", "reference"};
}

/// The peak that a measurement is compared with.
struct Peak {
  std::optional<double> value;  ///< At the measured clock, where the clock matters.
  std::optional<double> rated;  ///< At the clock that the runtime reports.
  Basis basis = Basis::unknown;
  std::optional<Standing> standing;  ///< This and `source` describe the least trusted input.
  std::optional<std::string> source;
  std::optional<std::string> formula;
  std::optional<std::string> reason;  ///< Why there is no value.
};

/// A peak as a function of the SM clock, which is known only after the measurement.
class Limit {
 public:
  Limit() : Limit(unknown("no limit is documented")) {}

  static Limit unknown(std::string reason);
  /// A rate that does not depend on the SM clock.
  static Limit fixed(double rate, std::string formula, Basis basis, const Provenance& from);
  /// A rate of `amount` per SM clock for the whole GPU. `term` is its text in the printed formula.
  static Limit per_clock(const Device& device, double amount, std::string term, Basis basis,
                         const Provenance& from);
  /// Like per_clock, but `amount` is per SM.
  static Limit per_sm_clock(const Device& device, double amount, const std::string& term,
                            Basis basis, const Provenance& from);

  /// This limit times `factor`. `term` follows the formula, as in "/ 8". The basis stays,
  /// unless another is given.
  [[nodiscard]] Limit scaled(double factor, const std::string& term,
                             std::optional<Basis> basis = {}) const;
  /// The lower of the two limits at the measured clock. It is unknown if either is.
  [[nodiscard]] Limit or_lower(const Limit& other) const;

  [[nodiscard]] Peak at(std::optional<double> measured_clock_hz) const {
    return at_(measured_clock_hz);
  }

 private:
  explicit Limit(std::function<Peak(std::optional<double>)> at) : at_(std::move(at)) {}

  std::function<Peak(std::optional<double>)> at_;
};

/// The limit for a value that the table lacks. `what` names the value.
Limit not_in_table(const Device& device, const std::string& what);

/// Shared-memory bandwidth for equally many accesses in each of `directions`. `is_plain` is false
/// for an instruction that is only assumed to be as fast as a load.
Limit shared_limit(const Device& device, const std::vector<Direction>& directions, int bits,
                   bool is_plain = true);

Limit l1_limit(const Device& device);
Limit l2_limit(const Device& device);
/// Where L2 has no theoretical peak, the best rate that has been measured on this card.
Limit l2_limit_or_reference(const Device& device);

Limit arithmetic_limit(const Device& device, Arithmetic type);
/// "FLOP/s", or "op/s" for integers.
std::string arithmetic_unit(Arithmetic type);

/// Transfers a second on each pin of the memory bus.
std::optional<double> memory_data_rate(const Device& device);
Limit dram_limit(const Device& device);

/// The bandwidth of one direction of the PCIe link, less the line-code overhead.
Limit link_limit(const Device& device, PcieLink link);

/// The memory level that serves a working set after warm-up, and that level's bandwidth.
struct MemoryLevel {
  std::string name;
  Limit limit;
};
MemoryLevel memory_level(const Device& device, std::int64_t working_set_bytes);

/// Like memory_level, for loads cached in L1, when each of `sms` SMs reads its own `bytes_per_sm`.
MemoryLevel level_through_l1(const Device& device, std::int64_t bytes_per_sm, std::int64_t sms);

struct NamedLimit {
  std::string name;
  std::string unit;
  Limit limit;
};
std::vector<NamedLimit> all_limits(const Device& device);

}  // namespace gpubench
