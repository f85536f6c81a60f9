#include <functional>
#include <memory>

#include "benches/workloads/spmv/gpu_kernels.cuh"
#include "benches/workloads/spmv/kernels.hpp"
#include "benches/workloads/spmv/sorted_kernels.cuh"
#include "common/gpu/buffer.hpp"
#include "common/gpu/launch.cuh"
#include "common/gpu/stream.hpp"
#include "common/gpu/vendor_math.hpp"

namespace gpubench {
namespace {

using Product = std::function<void(gpu::StreamHandle)>;

/// Flushes the cache by reading zeros, which leaves no dirty lines to write back.
__global__ void evict_kernel(gpu::Words<128>* zeros) {
  if (gpu::sum_of_words(zeros[gpu::thread_index()]) != 0) zeros->word[0] = 0;
}

template <class T>
class DeviceProblem {
 public:
  explicit DeviceProblem(SparseProblem& problem)
      : host_(problem.matrix()),
        row_starts_(host_.row_starts),
        column_of_(host_.column_of),
        values_(problem.values<T>()),
        x_(problem.x<T>()),
        y_(host_.rows) {}

  [[nodiscard]] const gpu::Buffer<T>& y() const { return y_; }

  /// Returns a function for each kernel variant, which does its set-up and returns its launch.
  [[nodiscard]] std::vector<std::function<Product()>> set_ups(SpmvKernel kernel,
                                                              const Device& device) const {
    constexpr std::int64_t kMostWarpBlocks = 1 << 22;
    switch (kernel) {
      case SpmvKernel::thread:
        return {[this] {
          return plain(row_per_thread_kernel<T>, divide_up(host_.rows, kSpmvThreads));
        }};
      case SpmvKernel::warp:
        return {[=, this] {
          return plain(row_per_warp_kernel<T>,
                       std::min(divide_up(host_.rows, kSpmvThreads / 32), kMostWarpBlocks));
        }};
      case SpmvKernel::balanced: {
        std::vector<std::function<Product()>> sizes{
            [this] { return balanced<BalancedConfig<256, kPerThread>>(); },
            [this] { return balanced<BalancedConfig<256, kPerThread / 2>>(); }};
        // Complex fp64 spills in a larger block.
        if constexpr (!kIsComplex<T>)
          sizes.emplace_back([this] { return balanced<BalancedConfig<512, kPerThread>>(); });
        return sizes;
      }
      case SpmvKernel::sorted: return {[&device, this] { return sorted(device); }};
      default: break;
    }
    std::vector<std::function<Product()>> algorithms;
    algorithms.reserve(gpu::kVendorSpmvAlgorithms);
    for (int i = 0; i < gpu::kVendorSpmvAlgorithms; ++i)
      algorithms.emplace_back([=, this] { return gpu::vendor_spmv(i, a(), x_.data(), y_.data()); });
    return algorithms;
  }

 private:
  /// Entries for a thread of `balanced`, whose registers hold up to 64 bytes of values.
  static constexpr int kPerThread = sizeof(T) <= 8 ? 8 : 4;

  [[nodiscard]] CsrView<T> a() const {
    return {host_.rows,         host_.columns,     host_.row_starts.back(),
            row_starts_.data(), column_of_.data(), values_.data()};
  }

  Product plain(void (*kernel)(CsrView<T>, const T*, T*), std::int64_t blocks) const {
    return [=, this](gpu::StreamHandle stream) {
      gpu::launch(kernel, {blocks, kSpmvThreads, 0, stream}, a(), x_.data(), y_.data());
    };
  }

  template <class B>
  [[nodiscard]] Product balanced() const {
    struct Plan {
      explicit Plan(const std::vector<Piece>& cut) : pieces(cut) { arrivals.clear(); }

      gpu::Buffer<Piece> pieces;
      gpu::Buffer<T> sums{pieces.size()};
      gpu::Buffer<unsigned> arrivals{pieces.size()};
    };
    const auto plan = std::make_shared<Plan>(cut_into_pieces(host_, B::kRows, B::kEntries));
    return [=, this](gpu::StreamHandle stream) {
      gpu::launch(balanced_kernel<T, B>, {plan->pieces.size(), B::kThreads, 0, stream}, a(),
                  x_.data(), y_.data(), plan->pieces.data(),
                  {plan->sums.data(), plan->arrivals.data()});
    };
  }

  [[nodiscard]] Product sorted(const Device& device) const {
    // More shared memory would shrink L1 too much, and L1 holds the lines of x that are in flight.
    constexpr std::int64_t kMostSumBytes = 128 << 10;
    constexpr std::int64_t kSortersOwnBytes = 9 << 10;
    struct Plan {
      Plan(const std::vector<Piece>& cut, int entries) : bands(cut), column_of(entries) {}

      gpu::Buffer<Piece> bands;
      gpu::Buffer<int> column_of;
      gpu::Buffer<std::uint16_t> sum_of{column_of.size()};
      gpu::Buffer<T> values{column_of.size()};
      gpu::Buffer<int> owners{bands.size() * kSpareSums};
    };
    const std::int64_t shared_bytes = device.reported.shared_bytes_per_block;
    const int most_sums = std::min(shared_bytes, kMostSumBytes) / sizeof(T);
    const std::vector<Piece> bands = cut_into_bands(host_, most_sums - kSpareSums, device.sms());
    const auto plan = std::make_shared<Plan>(bands, host_.row_starts.back());
    const SortedBands<T> copy{plan->bands.data(), plan->column_of.data(), plan->sum_of.data(),
                              plan->values.data(), plan->owners.data()};

    const int counters_per_thread = (shared_bytes - kSortersOwnBytes) / (4 * kPlanThreads);
    const gpu::Grid sorters{std::ssize(bands), kPlanThreads,
                            4 * kPlanThreads * counters_per_thread};
    gpu::prepare(sort_bands_kernel<T>, sorters);
    gpu::launch(sort_bands_kernel<T>, sorters, a(), copy, counters_per_thread);

    const std::int64_t sum_bytes =
        (kSpareSums + std::ranges::max(bands, {}, &Piece::rows).rows) * sizeof(T);
    gpu::prepare(sorted_kernel<T>, {1, kBandThreads, sum_bytes});
    return [=, this](gpu::StreamHandle stream) {
      gpu::launch(sorted_kernel<T>, {plan->bands.size(), kBandThreads, sum_bytes, stream}, copy,
                  x_.data(), y_.data());
    };
  }

  const Csr& host_;
  gpu::Buffer<int> row_starts_;
  gpu::Buffer<int> column_of_;
  gpu::Buffer<T> values_;
  gpu::Buffer<T> x_;
  gpu::Buffer<T> y_;
};

template <class T>
Outcome measure(Harness& harness, const Device& device, SparseProblem& problem,
                const SpmvRun& run) {
  const DeviceProblem<T> on_device(problem);
  const gpu::Grid sweep{divide_up(run.eviction_bytes, 16 * kSpmvThreads), kSpmvThreads};
  const gpu::Buffer<gpu::Words<128>> zeros(sweep.blocks * sweep.threads);
  Untimed untimed{.poison = [&] { on_device.y().poison(); }};
  if (run.eviction_bytes > 0) {
    zeros.clear();
    untimed.reset = [&] { gpu::launch(evict_kernel, sweep, zeros.data()); };
  }

  const auto set_ups = on_device.set_ups(run.kernel, device);
  std::vector<Product> products;
  std::vector<Launch> launches;
  for (const auto& set_up : set_ups) {
    const Product& product = products.emplace_back(set_up());
    launches.push_back(run.products_per_repeat > 1
                           ? gpu::as_graph_launch(run.products_per_repeat, product)
                           : each_repeat(product));
  }
  const std::size_t best = harness.fastest(launches, untimed);
  const Timing timing = harness.measure(launches[best], {.most_samples = 15}, untimed);
  Outcome outcome(timing, problem.check(on_device.y().download()));
  if (timing.seconds && run.kernel >= SpmvKernel::balanced) {
    // Time the set-up on a second call, so that loading the library and its kernels is excluded.
    launches.clear();
    products.clear();
    outcome.metrics.set("setup_seconds",
                        gpu::wall_seconds([&] { products.push_back(set_ups[best]()); }));
  }
  return outcome;
}

}  // namespace

Outcome run_on_gpu(Harness& harness, const Device& device, SparseProblem& problem,
                   const SpmvRun& run) {
  return with_value_type(problem.matrix(), run.type,
                         [&]<class T>(T) { return measure<T>(harness, device, problem, run); });
}

}  // namespace gpubench
