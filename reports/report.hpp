// Everything that one run produced. Each output format is a view of this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/device/device.hpp"
#include "common/measure/result.hpp"

namespace gpubench {

struct RunInfo {
  std::string version;
  std::string commit;
  std::vector<std::string> argv;
  std::string started;  ///< ISO 8601, UTC.
  double seconds = 0;
  std::optional<std::string> host;
  std::string backend;
  std::int64_t seed = 1;
  std::optional<std::string> planned_for;  ///< The card of `--for`.
  bool interrupted = false;
  std::optional<std::string> error;  ///< Why nothing ran, or why the run ended early.
};

/// The verdict of `gpubench smoke` on a GPU.
struct Health {
  enum class Verdict : std::uint8_t { healthy, slow, faulty, inconclusive };

  Verdict verdict = Verdict::healthy;
  std::string floors;  ///< "reference" or "wide".
  std::vector<std::string> causes;
};
constexpr auto names_of(Health::Verdict /*tag*/) {
  return std::array{"healthy", "slow", "faulty", "inconclusive"};
}

struct DeviceRecord {
  std::int64_t index = 0;
  std::string name;
  std::string arch;
  std::optional<std::string> card;
  Fields properties;
  std::optional<Health> health;
};

struct Report {
  RunInfo run;
  std::vector<DeviceRecord> devices;
  std::vector<Result> results;
};

ExitCode exit_code(Health::Verdict verdict);

/// The most severe exit code among the report's rows and its devices' health verdicts.
ExitCode exit_code(const Report& report);

DeviceRecord record_of(const Device& device);

/// The `benchmark` of the rows that `gpubench device` gives.
inline constexpr const char* kDeviceRows = "device";

/// One planned row for each of the device's peaks.
std::vector<Result> peak_rows(const Device& device);

}  // namespace gpubench
