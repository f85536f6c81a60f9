// Throughput of atomicAdd with its result unused, from one counter per thread to one counter for
// all threads. Each thread's addition counts as one operation.
#include <algorithm>
#include <array>

#include "benches/list.hpp"
#include "common/base/random.hpp"
#include "common/base/rounding.hpp"
#include "common/gpu/arrays.cuh"

namespace gpubench {
namespace {

enum class Space : std::uint8_t { shared, global };
constexpr auto names_of(Space /*tag*/) { return std::array{"shared", "global"}; }

constexpr int kThreads = 1024;
constexpr std::int64_t kPage = 4096;

/// The count is odd, because multiplying by an even one would shift out an addend's top bits.
constexpr int kAddsPerRepeat = 9;

struct Contention {
  Space space;
  std::int64_t blocks;
  std::int64_t sharers;  ///< Neighbouring threads that add to one counter.

  /// The threads that share one set of counters: a block in shared memory, the grid in global.
  [[nodiscard]] constexpr std::int64_t group() const {
    return space == Space::shared ? kThreads : blocks * kThreads;
  }
  [[nodiscard]] constexpr std::int64_t group_counters() const {
    return divide_up(group(), sharers);
  }
  [[nodiscard]] constexpr std::int64_t counters() const {
    return blocks * kThreads / group() * group_counters();
  }
};

// Each thread adds its own random number at an address that only the launch knows, so the compiler
// cannot merge a warp's additions into one.
template <Space Where, int Bits, class Counter>
__global__ void __launch_bounds__(kThreads)
    atomics_kernel(Counter* totals, Contention contention, RandomWords addends, int repeats) {
  const Counter addend = addends(gpu::thread_index());
  Counter* counter = totals + gpu::thread_index() / contention.sharers;
  if constexpr (Where == Space::shared) {
    gpu::shared_memory<Counter>()[threadIdx.x] = 0;
    counter = gpu::shared_memory<Counter>() + threadIdx.x / contention.sharers;
    __syncthreads();
  }
#pragma unroll 1
  for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma unroll
    for (int k = 0; k < kAddsPerRepeat; ++k) atomicAdd(counter, addend);
  }
  if constexpr (Where == Space::shared) {
    __syncthreads();
    if (threadIdx.x < contention.group_counters()) {
      totals[blockIdx.x * contention.group_counters() + threadIdx.x] +=
          gpu::shared_memory<Counter>()[threadIdx.x];
    }
  }
}

/// The counters' physical addresses decide their L2 slices, which changes the rate by up to 60%. So
/// each repeat runs on many copies of the counters at different addresses, and the mean is stable.
struct CounterCopies {
  std::int64_t count = 1;
  std::int64_t pitch;  ///< Counters from one copy to the next.

  CounterCopies(Contention contention, std::int64_t counter_bytes) : pitch(contention.counters()) {
    constexpr std::int64_t kHugePage = 2 << 20;
    // Copies are a huge page and an odd number of pages apart, so that many address bits vary.
    constexpr std::int64_t kLeastShift = 37 * kPage;
    constexpr std::int64_t kMostBytes = 64 * kLeastShift;
    const std::int64_t bytes = contention.counters() * counter_bytes;
    if (contention.space == Space::shared) return;
    // A few cache lines at the start of a huge page have a stable rate, so one copy is enough.
    pitch = kHugePage / counter_bytes;
    if (bytes < kPage / 2) return;
    const std::int64_t shift = std::max((divide_up(bytes, kPage) | 1) * kPage, kLeastShift);
    pitch += shift / counter_bytes;
    count = std::max<std::int64_t>(kMostBytes / shift, 1);
  }
};

/// Returns the expected totals of one copy of the counters.
template <class Counter>
std::vector<Counter> expected_totals(Contention contention, RandomWords addends,
                                     std::int64_t repeats, CounterCopies copies) {
  std::vector<Counter> totals(copies.pitch);
  for (std::int64_t thread = 0; thread < contention.blocks * kThreads; ++thread) {
    const std::int64_t counter = thread / contention.group() * contention.group_counters() +
                                 thread % contention.group() / contention.sharers;
    totals[counter] += static_cast<Counter>(repeats * kAddsPerRepeat) * addends(thread);
  }
  return totals;
}

template <class Counter>
Outcome run(Harness& harness, Contention contention, CounterCopies copies) {
  constexpr int kBits = 8 * sizeof(Counter);
  const auto kernel = contention.space == Space::shared
                          ? atomics_kernel<Space::shared, kBits, Counter>
                          : atomics_kernel<Space::global, kBits, Counter>;
  const RandomWords addends(harness.seed(), 0);
  const gpu::Buffer<Counter> totals(copies.count * copies.pitch);
  totals.clear();
  const Timing timing = harness.measure(
      [&](StreamRef stream, std::int64_t repeats) {
        for (std::int64_t copy = 0; copy < copies.count; ++copy) {
          gpu::launch(kernel, {contention.blocks, kThreads, kThreads * sizeof(Counter), stream},
                      totals.data() + copy * copies.pitch, contention, addends,
                      static_cast<int>(repeats));
        }
      },
      // With many copies, a longer sample makes the gaps between their launches negligible.
      {.sample_seconds = copies.count > 1 ? 6e-3 : 2e-3, .most_samples = 5});
  const gpu::Buffer expected(
      expected_totals<Counter>(contention, addends, timing.total_repeats, copies));
  Outcome outcome(timing, gpu::check_equal("each counter's total over all launches", totals,
                                           gpu::Repeating(expected)));
  if (const auto cycles = timing.cycles())
    outcome.metrics.set("ops_per_clock_per_sm",
                        static_cast<double>(copies.count * kThreads * kAddsPerRepeat) / *cycles);
  return outcome;
}

std::vector<Value> default_sharers(const Device& device, const Fields& earlier) {
  std::vector<Value> sharers{1, 2, 8, 32, 128, kThreads};
  if (earlier.choice<Space>("space") == Space::global && device.sms() > 1)
    sharers.emplace_back(device.sms() * kThreads);
  return sharers;
}

/// Counters on a few pages use a few L2 slices. How often those collide depends on where the driver
/// puts the whole buffer, which moves the rate by 20% however many copies there are.
LimitedBy limited_by(const Contention& contention, std::int64_t counter_bytes) {
  const std::int64_t pages = contention.counters() * counter_bytes / kPage;
  const bool is_few = contention.space == Space::global && pages >= 2 && pages < 8;
  return is_few ? LimitedBy::host : LimitedBy::gpu;
}

Case plan(const Device& device, const Fields& params) {
  const Contention contention{params.choice<Space>("space"), device.sms(),
                              params.integer("sharers")};
  if (contention.space == Space::shared && contention.sharers > kThreads)
    return {.unit = "atomic/s",
            .skip_reason = "only the 1024 threads of a block can share a counter in shared memory"};
  const bool wide = params.integer("width") == 64;
  const CounterCopies copies(contention, wide ? 8 : 4);
  return {.unit = "atomic/s",
          .work = static_cast<double>(copies.count * device.sms() * kThreads * kAddsPerRepeat),
          // A 64-bit atomicAdd in shared memory is a compare-and-swap loop, so no count is claimed.
          .claim = {wide && contention.space == Space::shared ? std::nullopt
                                                              : std::optional(Counter::atomics)},
          .metrics = {{"counters", contention.counters()}, {"ops_per_clock_per_sm", Null()}},
          .run =
              [=](Harness& harness) {
                return wide ? run<gpu::Sum>(harness, contention, copies)
                            : run<std::uint32_t>(harness, contention, copies);
              },
          .variability = contention.space == Space::global ? 0.1 : 0,
          .limited_by = limited_by(contention, wide ? 8 : 4)};
}

Description description() {
  return {.metrics = {{"counters", "counters"},
                      {"ops_per_clock_per_sm", "op/clk/SM", Notation::three_digits}},
          .units = {{"atomic/s", "Gatomic/s", Notation::giga}},
          .plot = std::nullopt};
}

}  // namespace

Benchmark atomics_benchmark() {
  return {
      .name = "atomics",
      .summary = "Atomic additions, from no contention to one address",
      .axes = {{.name = "space", .help = "Where the counters are", .choices = choices_of<Space>()},
               {.name = "width", .help = "Bits in each counter", .choices = {32, 64}},
               {.name = "sharers",
                .help = "Threads that add to each counter",
                .kind = Axis::Kind::count,
                .most = 1 << 30,
                .defaults = "from one to all",
                .sweep = default_sharers}},
      .plan = plan,
      .description = description()};
}

}  // namespace gpubench
