#include <future>
#include <optional>
#include <vector>

#include "benches/memory/transfer/copies.hpp"
#include "common/base/random.hpp"
#include "common/gpu/arrays.cuh"
#include "common/gpu/device_scope.hpp"
#include "common/gpu/pinned_buffer.hpp"
#include "common/gpu/stream.hpp"

namespace gpubench {
namespace {

using Word = std::uint32_t;

constexpr Sampling kSampling{.most_samples = 5};

__global__ void copy_kernel(Word* __restrict__ to, const Word* __restrict__ from,
                            std::int64_t words) {
  using Vector = gpu::Words<128>;
  const std::int64_t vectors = words / Vector::kCount;
#pragma unroll 1
  for (auto i = gpu::thread_index(); i < vectors; i += gpu::thread_count()) {
    reinterpret_cast<Vector*>(to)[i] = reinterpret_cast<const Vector*>(from)[i];
  }
  if (const auto tail = vectors * Vector::kCount + gpu::thread_index(); tail < words)
    to[tail] = from[tail];
}

void enqueue(const Copies& copies, Word* to, const Word* from, std::int64_t repeats,
             gpu::StreamHandle stream) {
  // One small block per SM saturates the link, and lets the other direction's kernel run too.
  constexpr int kThreads = 256;
  for (std::int64_t i = 0; i < repeats; ++i) {
    if (copies.engine == Engine::kernel) {
      gpu::launch(copy_kernel, {copies.sms, kThreads, 0, stream}, to, from, copies.words);
    } else {
      gpu::copy_async(to, from, copies.words * sizeof(Word), stream);
    }
  }
}

std::shared_ptr<Word> pinned_words(std::int64_t words, PinnedBlock& spare) {
  constexpr std::int64_t kMostWordsKept = (128 << 20) / sizeof(Word);
  if (spare.device == gpu::current_device() && spare.words >= words) return spare.data;
  const auto buffer = std::make_shared<gpu::PinnedBuffer<Word>>(words);
  std::shared_ptr<Word> data(buffer, buffer->data());
  if (words <= kMostWordsKept) spare = {gpu::current_device(), words, data};
  return data;
}

/// One direction between host and device, with its own memory and stream.
class HostCopy {
 public:
  HostCopy(const Copies& copies, bool to_device, std::uint64_t seed)
      : copies_(copies),
        to_device_(to_device),
        random_(seed, to_device ? 0 : 1),
        device_(copies.words),
        pinned_(copies.memory == HostMemory::pinned
                    ? pinned_words(copies.words, copies.spare->at(to_device ? 0 : 1))
                    : nullptr),
        pageable_(copies.memory == HostMemory::pageable ? copies.words : 0) {
    gpu::fill(device_, random_);
    if (to_device) gpu::copy_async(host(), device_.data(), device_.bytes());
  }

  void poison() {
    device_.poison();
    if (to_device_) return;
    gpu::copy_async(host(), device_.data(), device_.bytes());
    gpu::fill(device_, random_);
  }

  void launch(std::int64_t repeats) {
    enqueue(copies_, to_device_ ? device_.data() : host(), to_device_ ? host() : device_.data(),
            repeats, stream_.handle());
  }

  Check check() {
    if (to_device_) return gpu::check_equal("each word on the device", device_, random_);
    device_.clear();
    gpu::copy_async(device_.data(), host(), device_.bytes());
    return gpu::check_equal("each word on the host", device_, random_);
  }

 private:
  Word* host() { return pageable_.empty() ? pinned_.get() : pageable_.data(); }

  Copies copies_;
  bool to_device_;
  RandomWords random_;
  gpu::Buffer<Word> device_;
  std::shared_ptr<Word> pinned_;
  std::vector<Word> pageable_;
  gpu::Stream stream_;
};

Outcome run_one_way(Harness& harness, const Copies& copies) {
  HostCopy copy(copies, copies.route == Route::to_device, harness.seed());
  const Timing timing =
      harness.measure([&](StreamRef, std::int64_t repeats) { copy.launch(repeats); }, kSampling,
                      {.poison = [&] { copy.poison(); }});
  return {timing, copy.check()};
}

Outcome run_both_ways(Harness& harness, const Copies& copies) {
  HostCopy in(copies, true, harness.seed());
  HostCopy out(copies, false, harness.seed());
  const int device = gpu::current_device();
  // Each direction has a host thread, because a pageable copy blocks its caller.
  const auto launch = [&](StreamRef, std::int64_t repeats) {
    auto outward = std::async(std::launch::async, [&] {
      const gpu::DeviceScope scope(device);
      out.launch(repeats);
    });
    in.launch(repeats);
    outward.get();
  };
  const auto poison = [&] {
    in.poison();
    out.poison();
  };
  const Timing timing = harness.measure(launch, kSampling, {.poison = poison});
  return {timing, in.check() + out.check()};
}

Outcome run_to_peer(Harness& harness, const Copies& copies) {
  const RandomWords random(harness.seed(), 0);
  if (copies.peer.link != "host") gpu::enable_peer_access(copies.peer.index);
  const gpu::Buffer<Word> source(copies.words);
  gpu::fill(source, random);
  std::optional<gpu::Buffer<Word>> destination;
  {
    const gpu::DeviceScope scope(copies.peer.index);
    destination.emplace(copies.words);
  }
  // Streams of different GPUs are not ordered with each other, so the host synchronises them.
  const auto poison = [&] {
    gpu::wait_for_device();
    const gpu::DeviceScope scope(copies.peer.index);
    destination->poison();
    gpu::wait_for_device();
  };
  const Timing timing = harness.measure(
      [&](StreamRef stream, std::int64_t repeats) {
        enqueue(copies, destination->data(), source.data(), repeats, stream);
      },
      kSampling, {.poison = poison});
  const gpu::DeviceScope scope(copies.peer.index);
  return {timing, gpu::check_equal("each word on the peer", *destination, random)};
}

}  // namespace

Outcome run_copies(Harness& harness, const Copies& copies) {
  switch (copies.route) {
    case Route::both: return run_both_ways(harness, copies);
    case Route::peer: return run_to_peer(harness, copies);
    default: return run_one_way(harness, copies);
  }
}

}  // namespace gpubench
