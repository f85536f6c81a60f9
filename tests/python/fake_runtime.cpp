// Takes the place of common/gpu in a copy of the Python module, so that `measure` runs without a
// GPU. Host memory stands for device memory, and each call takes 100 us.
#include <algorithm>
#include <cstring>

#include "common/gpu/poison.hpp"
#include "common/gpu/runtime.hpp"
#include "tests/support/fake_gpu.hpp"

namespace gpubench::gpu {

std::unique_ptr<Backend> make_backend() {
  return std::make_unique<testing::FakeBackend>(testing::FakeGpu{
      .activities = [](int) { return Activities{{"scale", 0, 75e-6}, {"add", 80e-6, 105e-6}}; }});
}

int selected_device() { return 0; }
void on_device(int /*index*/, const std::function<void()>& work) { work(); }
int device_of(const void* /*memory*/) { return 0; }

void poison(std::span<const WordLayout> arrays) {
  for (const WordLayout& array : arrays) {
    for (std::int64_t i = 0; i < array.words; ++i)
      std::memset(array.address(i), 0xff, array.word_bytes);
  }
}

void poison_alone(std::span<const WordLayout> arrays) { poison(arrays); }

Check check_written(std::span<const WordLayout> arrays,
                    const std::function<void()>& /*call_again*/) {
  Check check{.method = "each element of the outputs is written"};
  for (const WordLayout& array : arrays) {
    check.values += array.words;
    for (std::int64_t i = 0; i < array.words; ++i) {
      const std::span word(array.address(i), array.word_bytes);
      check.mismatches += std::ranges::count(word, '\xff') == array.word_bytes ? 1 : 0;
    }
  }
  return check;
}

}  // namespace gpubench::gpu
