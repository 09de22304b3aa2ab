// The simulator's device memory: host memory whose allocations it tracks.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>
#include <mutex>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

class Heap {
 public:
  /// Never destroyed, so that a global array may be released after `main`.
  static Heap& instance() {
    static auto& heap = *new Heap;
    return heap;
  }

  /// Aligned as cudaMalloc's memory is, and filled with garbage. Null if there is no room.
  void* allocate(std::size_t bytes) {
    void* memory = nullptr;
    if (bytes > kLargestAllocation || posix_memalign(&memory, 256, bytes) != 0) return nullptr;
    std::memset(memory, 0xcd, bytes);
    const std::lock_guard lock(mutex_);
    sizes_[reinterpret_cast<std::uintptr_t>(memory)] = bytes;
    return memory;
  }

  void release(void* memory) {
    const std::lock_guard lock(mutex_);
    if (sizes_.erase(reinterpret_cast<std::uintptr_t>(memory)) != 0) std::free(memory);
  }

  /// Whether the range lies within one live allocation.
  bool holds(const void* memory, std::size_t bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(memory);
    const std::lock_guard lock(mutex_);
    auto allocation = sizes_.upper_bound(address);
    if (allocation == sizes_.begin()) return false;
    const auto [start, size] = *--allocation;
    return address - start <= size && bytes <= size - (address - start);
  }

  std::size_t liveAllocations() {
    const std::lock_guard lock(mutex_);
    return sizes_.size();
  }

 private:
  // Linux may grant an absurd request and kill the process when it is filled.
  static constexpr std::size_t kLargestAllocation = std::size_t{16} << 30;

  std::mutex mutex_;
  std::map<std::uintptr_t, std::size_t> sizes_;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
