// A block's dynamic shared memory, and how `extern __shared__` arrays come to lie there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <vector>
#include <votive/detail/sim/engine/random.cuh>
#include <votive/detail/sim/engine/sanitizers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

inline constexpr std::size_t kExternSharedBytes = 227 << 10;

/// Gives the calling thread's storage for `extern __shared__`. Null in a program that has none.
inline char* (*externShared)() = nullptr;

class DynamicShared {
 public:
  explicit DynamicShared(std::size_t bytes) : bytes_(bytes) {
    if (externShared == nullptr) {
      own_.resize((bytes + sizeof(Line) - 1) / sizeof(Line));
    } else if (bytes > kExternSharedBytes) {
      throw std::invalid_argument(
          "a program with VOTIVE_EXTERN_SHARED can have at most 232448 sharedBytes");
    }
  }
  DynamicShared(const DynamicShared&) = delete;
  DynamicShared& operator=(const DynamicShared&) = delete;

  ~DynamicShared() {
    if constexpr (kAddressSanitizer) __asan_unpoison_memory_region(data_, room_);
  }

  /// Fills it with garbage. Call it on the block's operating-system thread, which must outlive
  /// this.
  void spoil(Random& random) {
    const bool isOwn = externShared == nullptr || !own_.empty();
    data_ = isOwn ? reinterpret_cast<char*>(own_.data()) : externShared();
    room_ = isOwn ? own_.size() * sizeof(Line) : kExternSharedBytes;
    if constexpr (kAddressSanitizer) __asan_unpoison_memory_region(data_, room_);
    for (std::size_t at = 0; at < bytes_; at += sizeof(std::uint64_t)) {
      const std::uint64_t garbage = random.bits();
      std::memcpy(data_ + at, &garbage, sizeof(garbage));
    }
    if constexpr (kAddressSanitizer) __asan_poison_memory_region(data_ + bytes_, room_ - bytes_);
  }

  void* data() const { return data_; }

 private:
  struct alignas(128) Line {
    char bytes[128];
  };

  std::size_t bytes_;
  std::vector<Line> own_;
  char* data_ = nullptr;
  std::size_t room_ = 0;  // at data_
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
