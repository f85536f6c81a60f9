#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <optional>
#include <string>

namespace gpubench::gpu {

/// A library that may be absent. It stays loaded until the process ends.
class SharedLibrary {
 public:
  /// Takes the first of the names that loads.
  SharedLibrary(std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      if (handle_ == nullptr) handle_ = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
    }
  }

  [[nodiscard]] bool is_loaded() const { return handle_ != nullptr; }

  /// Null when the library or the function is missing.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(handle_ == nullptr ? nullptr : dlsym(handle_, name));
  }

  /// Calls a C function that returns a status. Empty when the library or the function is missing.
  template <class... Args>
  std::optional<int> call(const char* function, Args... args) const {
    auto* const found = find<int(Args...)>(function);
    if (found == nullptr) return std::nullopt;
    return found(args...);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace gpubench::gpu
