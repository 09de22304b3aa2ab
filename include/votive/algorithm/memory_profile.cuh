// Measures whether memory that the CPU shares with the device beats copying.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>
#include <votive/core/grid_stride.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/memory/array_view.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE

/// One round of a program's work on an array: the CPU writes it, kernels pass over it, and the CPU
/// reads it.
struct AccessPattern {
  std::size_t bytes = std::size_t{16} << 20;

  /// With `write` the CPU does not read and kernels only do; with `read` it does not write.
  AccessType host = AccessType::readWrite;

  int devicePasses = 1;

  /// Kernels touch one word in this many.
  std::size_t stride = 1;
};

/// The median time of a round.
struct MemoryProfile {
  double copySeconds = 0;
  std::optional<double> sharedSeconds;        ///< none if the device cannot share
  AccessType recommended = AccessType::none;  ///< the type of the faster; `none` in a tie
};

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
        launch(config, findWord<Word>, view.deviceRead(), pattern_.stride, touched, Word{0},
               found_.data());
      } else {
        launch(config, incrementWords<Word>, view.deviceReadWrite(), pattern_.stride, touched);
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

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// Times `round(view)` on the current device: on an `ArrayView<T>` of `count` elements that copies,
/// and on one of the type `shared`. Each gets `rounds` calls after a first that is not timed. The
/// device's default access type is neither used nor changed.
///
///     auto round = [](const votive::ArrayView<float>& view) { /* write, launch, read */ };
///     auto profile = votive::profileMemory<float>(count, votive::AccessType::readWrite, round);
template <class T, class Round>
MemoryProfile profileMemory(std::size_t count, AccessType shared, Round round, int rounds = 7) {
  if (shared == AccessType::none || shared == AccessType::automatic) {
    detail::throwError(detail::kProfileMemory, {"the CPU's access is ", toString(shared),
                                                "; it must be read, write or readWrite"});
  }
  if (count == 0 || rounds < 1) {
    detail::throwError(detail::kProfileMemory, {"it needs at least one element and one round"});
  }

  MemoryProfile profile;
  profile.copySeconds = detail::medianSeconds<T>(count, AccessType::none, round, rounds);
  if (!DeviceInfo().supportsCpuSharedMemory()) return profile;
  profile.sharedSeconds = detail::medianSeconds<T>(count, shared, round, rounds);
  if (*profile.sharedSeconds < profile.copySeconds) profile.recommended = shared;
  return profile;
}

/// The same with a round of the library's own, in which both sides work on unsigned `Word`s.
///
///     auto profile = votive::profileMemory({64 << 20, votive::AccessType::write});
template <class Word = unsigned>
MemoryProfile profileMemory(const AccessPattern& pattern = {}, int rounds = 7) {
  if (pattern.bytes < sizeof(Word) || pattern.devicePasses < 1 || pattern.stride < 1) {
    detail::throwError(detail::kProfileMemory, {"a pattern needs at least ", sizeof(Word),
                                                " bytes, one device pass and a stride of one"});
  }
  return profileMemory<Word>(pattern.bytes / sizeof(Word), pattern.host,
                             detail::PatternRound<Word>(pattern), rounds);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
