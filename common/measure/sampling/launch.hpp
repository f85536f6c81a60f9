// The work that a case hands to the harness.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace gpubench {

/// The stream on which the harness times work. It converts to cudaStream_t or hipStream_t, which
/// host code cannot name. Work in the default stream is ordered with it, and so is timed too.
struct StreamRef {
  void* handle = nullptr;

  template <class Stream>
  operator Stream*() const {
    return static_cast<Stream*>(handle);
  }
};

/// Queues a case's unit of work `repeats` times: as passes of a kernel's loop, or as whole kernels.
using Launch = std::function<void(StreamRef stream, std::int64_t repeats)>;

/// Starts one unit of work, in any streams. It may wait for that work, or compute on the host.
using Call = std::function<void(StreamRef stream)>;

/// Whether the GPU's cache is emptied before each call, or holds what the last call left.
enum class Cache : std::uint8_t { cold, warm };
constexpr auto names_of(Cache /*tag*/) { return std::array{"cold", "warm"}; }

/// Makes a Launch of `once(stream)`, which queues one repeat.
template <class Once>
Launch each_repeat(const Once& once) {
  return [once](StreamRef stream, std::int64_t repeats) {
    for (std::int64_t i = 0; i < repeats; ++i) once(stream);
  };
}

/// What a case queues between its timed launches, in the default stream. Either may be empty.
struct Untimed {
  /// Runs before each repeat, for work that overwrites its input or needs a cold cache.
  std::function<void()> reset;
  /// Overwrites the output with wrong values. It runs after a batch's warm-up launch, so that only
  /// timed work can pass the check.
  std::function<void()> poison;
};

}  // namespace gpubench
