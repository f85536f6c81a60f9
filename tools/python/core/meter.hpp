// Measures callables one at a time, on GPUs that stay open between them.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arch_tables/table.hpp"
#include "common/base/strided_array.hpp"
#include "common/gpu/runtime.hpp"
#include "common/measure/clock_keeper.hpp"
#include "common/measure/work.hpp"
#include "tools/python/core/rows.hpp"

namespace gpubench::python {

struct Verdict {
  /// `silent` is a check that returned nothing, as one that only asserts does.
  enum class Kind : std::uint8_t { passed, failed, silent };

  Kind kind = Kind::passed;
  std::string message;
};

struct Callable {
  std::string name;
  Fields params;
  Work work;
  std::function<void()> call;
  std::function<void()> setup;  ///< May be empty, as may `check`.
  std::function<Verdict()> check;
  std::vector<StridedArray> outputs;
  std::optional<int> device;
  Settings settings;
};

class Meter {
 public:
  /// Throws InputError or NoGpuError, and CannotRun if there is neither a time nor a verdict. What
  /// the callable's functions throw passes through, unless it is a std::exception.
  Row measure(const Callable& callable);

  /// A card of the table, or without one, this thread's GPU.
  Device describe(const std::optional<std::string>& card);

  [[nodiscard]] const Table& table() const { return table_; }

 private:
  struct Gpu {
    Device device;
    ClockKeeper clock;
  };

  int choose_device(const Callable& callable, std::span<const WordLayout> outputs);
  Gpu& open(int index);

  Table table_ = Table::built_in();
  std::unique_ptr<Backend> backend_ = gpu::make_backend();
  std::map<int, Gpu> gpus_;
  std::atomic_flag is_busy_;
};

}  // namespace gpubench::python
