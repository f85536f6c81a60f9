// Traces kernels through CUPTI's activity API, which needs no right to read counters.
#include <cupti_activity.h>
#include <cxxabi.h>

#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "common/gpu/nvidia/cupti.hpp"
#include "common/gpu/vendor.hpp"

namespace gpubench::gpu {
namespace {

constexpr std::array kTracedKinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                  CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

std::string demangled(const char* name) {
  if (!std::string_view(name).starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

/// Lends CUPTI buffers and reads them back. CUPTI may call it from a thread of its own.
class Collector {
 public:
  static Collector& instance() {
    // Never destroyed, because CUPTI may return a buffer while the process exits.
    static auto* const kInstance = new Collector;
    return *kInstance;
  }

  static void lend(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
    constexpr std::size_t kWords = 1 << 15;
    Collector& self = instance();
    const std::scoped_lock lock(self.mutex_);
    std::vector<std::uint64_t> words(kWords);
    *buffer = reinterpret_cast<std::uint8_t*>(words.data());
    *bytes = kWords * sizeof(std::uint64_t);
    *most_records = 0;
    self.lent_[*buffer] = std::move(words);
  }

  static void read(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                   std::size_t /*bytes*/, std::size_t used) {
    Collector& self = instance();
    const std::scoped_lock lock(self.mutex_);
    CUpti_Activity* record = nullptr;
    while (cupti().call("cuptiActivityGetNextRecord", buffer, used, &record) == CUPTI_SUCCESS)
      self.add(*record);
    self.lent_.erase(buffer);
  }

  /// Empty if a kernel was not timed, since the rest would then be too little.
  Activities take() {
    const std::scoped_lock lock(mutex_);
    origin_ = 0;
    names_.clear();
    if (std::exchange(lacks_times_, false)) activities_.clear();
    return std::exchange(activities_, {});
  }

 private:
  // These are the records of CUDA 12.0. Later ones only add members at the end.
  void add(const CUpti_Activity& record) {
    if (record.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(record);
      const auto [name, is_new] = names_.try_emplace(kernel.name);
      if (is_new) name->second = kernel.name == nullptr ? "kernel" : demangled(kernel.name);
      lacks_times_ = lacks_times_ || kernel.start == 0 || kernel.end == 0;
      add(name->second, kernel);
    } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      add("memcpy", reinterpret_cast<const CUpti_ActivityMemcpy5&>(record));
    } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
      add("peer memcpy", reinterpret_cast<const CUpti_ActivityMemcpyPtoP4&>(record));
    } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      add("memset", reinterpret_cast<const CUpti_ActivityMemset4&>(record));
    }
  }

  template <class Record>
  void add(const std::string& name, const Record& record) {
    // A double cannot hold the nanoseconds since 1970 exactly.
    if (origin_ == 0) origin_ = record.start;
    const auto relative = [&](std::uint64_t time) {
      return static_cast<double>(static_cast<std::int64_t>(time - origin_));
    };
    activities_.push_back({name, relative(record.start), relative(record.end), record.deviceId});
  }

  std::mutex mutex_;
  std::map<const std::uint8_t*, std::vector<std::uint64_t>> lent_;
  std::map<const char*, std::string> names_;  ///< CUPTI shares a name among a kernel's records.
  std::uint64_t origin_ = 0;
  bool lacks_times_ = false;
  Activities activities_;
};

template <class... Args>
void require_cupti(const char* function, Args... args) {
  const int status = cupti().call(function, args...).value_or(CUPTI_ERROR_NOT_SUPPORTED);
  if (status == CUPTI_SUCCESS) return;
  throw CannotRun(std::string(function) + " gave " + cupti_error_name(status) +
                  ": kernels cannot be traced under another profiler, or with a CUPTI that is "
                  "older than the GPU");
}

Activities stop_tracing() {
  for (const CUpti_ActivityKind kind : kTracedKinds) cupti().call("cuptiActivityDisable", kind);
  cupti().call("cuptiActivityFlushAll", std::uint32_t{CUPTI_ACTIVITY_FLAG_FLUSH_FORCED});
  return Collector::instance().take();
}

}  // namespace

Activities trace_activities(const std::function<void()>& work) {
  // Another profiler may have put its own callbacks in place since the last trace.
  require_cupti("cuptiActivityRegisterCallbacks", Collector::lend, Collector::read);
  try {
    for (const CUpti_ActivityKind kind : kTracedKinds) require_cupti("cuptiActivityEnable", kind);
    work();
  } catch (...) {
    stop_tracing();
    throw;
  }
  Activities activities = stop_tracing();
  std::size_t dropped = 0;
  require_cupti("cuptiActivityGetNumDroppedRecords", CUcontext{}, std::uint32_t{}, &dropped);
  if (dropped > 0) throw CannotRun("CUPTI dropped some of the call's kernels from its trace");
  return activities;
}

}  // namespace gpubench::gpu
