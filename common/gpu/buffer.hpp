#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "common/gpu/api.hpp"

namespace gpubench::gpu {

/// An array in device memory. It starts uninitialised.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::int64_t size) : size_(size) {
    void* memory = nullptr;
    if (size > 0) require(GPU_API(Malloc)(&memory, bytes()), "allocating device memory");
    data_.reset(static_cast<T*>(memory));
  }

  explicit Buffer(const std::vector<T>& values) : Buffer(std::ssize(values)) {
    require(GPU_API(Memcpy)(data(), values.data(), bytes(), GPU_API(MemcpyHostToDevice)),
            "copying to the device");
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  void clear() const { require(GPU_API(Memset)(data(), 0, bytes()), "clearing device memory"); }

  /// Sets every bit, which makes each floating-point element NaN.
  void poison() const {
    require(GPU_API(Memset)(data(), 0xff, bytes()), "poisoning device memory");
  }

  /// Copies the array to the host, after the queued work has finished.
  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values(size_);
    require(GPU_API(Memcpy)(values.data(), data(), bytes(), GPU_API(MemcpyDeviceToHost)),
            "copying from the device");
    return values;
  }

 private:
  struct Free {
    void operator()(T* memory) const { static_cast<void>(GPU_API(Free)(memory)); }
  };

  std::int64_t size_;
  std::unique_ptr<T, Free> data_;
};

}  // namespace gpubench::gpu
