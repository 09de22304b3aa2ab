// The rounds that profileMemory times.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>
#include <votive/algorithm/access_pattern.cuh>
#include <votive/core/grid_stride.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/memory/array_view.cuh>
#include <votive/runtime/launch.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr const char* kProfileMemory = "votive::profileMemory";

template <class T, class Round>
double medianSeconds(std::size_t count, AccessType access, Round& round, int rounds) {
  const ArrayView<T> view(count, access);
  std::vector<double> seconds;
  for (int i = 0; i <= rounds; ++i) {
    const auto start = std::chrono::steady_clock::now();
    round(view);
    waitForDevice(kProfileMemory);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (i != 0) seconds.push_back(time.count());  // the first loads kernels and touches pages
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

/// Templates, so that several files may include them.
template <class Word>
__global__ void incrementWords(Span<Word> words, std::size_t stride, std::size_t touched) {
  for (auto [i, active] : gridStride(touched)) {
    if (active) ++words[i * stride];
  }
}

template <class Word>
__global__ void findWord(Span<const Word> words, std::size_t stride, std::size_t touched,
                         Word wanted, bool* found) {
  for (auto [i, active] : gridStride(touched)) {
    if (active && words[i * stride] == wanted) *found = true;
  }
}

template <class Word>
class PatternRound {
 public:
  explicit PatternRound(const AccessPattern& pattern) : pattern_(pattern) {}

  void operator()(const ArrayView<Word>& view) {
    if (pattern_.host != AccessType::read) {
      const Span<Word> words = view.hostWrite();
      std::fill(words.begin(), words.end(), Word{1});
    }

    const std::size_t touched = ((view.size() - 1) / pattern_.stride) + 1;
    const LaunchConfig config{minOf(ceilDiv(touched, 256), kSimulated ? 1 : 1 << 20), 256};
    for (int pass = 0; pass < pattern_.devicePasses; ++pass) {
      if (pattern_.host == AccessType::write) {
        votive::launch(config, findWord<Word>, view.deviceRead(), pattern_.stride, touched, Word{0},
                       found_.data());
      } else {
        votive::launch(config, incrementWords<Word>, view.deviceReadWrite(), pattern_.stride,
                       touched);
      }
    }

    if (pattern_.host != AccessType::write) {
      Word sum = 0;
      for (const Word word : view.hostRead()) sum += word;
      sum_ = sum;
    }
  }

 private:
  AccessPattern pattern_;

  // Results, without which the compiler would drop the reads.
  SmartArray<bool, CudaHostDeviceType::DEVICE> found_ =
      SmartArray<bool, CudaHostDeviceType::DEVICE>(1);
  volatile Word sum_ = 0;
};

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
