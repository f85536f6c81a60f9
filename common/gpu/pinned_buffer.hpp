#pragma once

#include <cstdint>
#include <memory>
#include <new>

#include "common/gpu/api.hpp"

namespace gpubench::gpu {

/// An array in page-locked host memory, which kernels reach through the same pointer.
template <class T>
class PinnedBuffer {
 public:
  explicit PinnedBuffer(std::int64_t size) : size_(size) {
    void* memory = nullptr;
    const auto status =
        size > 0 ? api::allocate_pinned(&memory, size * sizeof(T)) : GPU_API(Success);
    if (status == GPU_API(ErrorMemoryAllocation)) {
      // The host is short of memory, which is no fault of the GPU's.
      static_cast<void>(GPU_API(GetLastError)());
      throw std::bad_alloc();
    }
    require(status, "pinning host memory");
    data_.reset(static_cast<T*>(memory));
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::int64_t size() const { return size_; }

 private:
  struct Free {
    void operator()(T* memory) const { static_cast<void>(api::free_pinned(memory)); }
  };

  std::int64_t size_;
  std::unique_ptr<T, Free> data_;
};

}  // namespace gpubench::gpu
