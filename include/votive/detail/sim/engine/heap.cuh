// The simulator's device memory: host memory whose allocations it tracks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <votive/config.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

class Heap {
 public:
  /// Never destroyed, so that a global array may be released after `main`.
  static Heap& instance() {
    static auto& heap = *new Heap;
    return heap;
  }

  /// The `device` of pinned host memory.
  static constexpr int kHost = -1;

  /// Aligned as cudaMalloc's memory is, and starting with garbage. Null if there is no room, or if
  /// `device` would hold more than `capacity`.
  void* allocate(std::size_t bytes, int device, std::size_t capacity) {
    const std::lock_guard lock(mutex_);
    std::size_t& used = used_[device];
    void* memory = nullptr;
    if (bytes > kLargestAllocation || used + bytes > capacity ||
        posix_memalign(&memory, 256, bytes) != 0) {
      return nullptr;
    }
    std::unique_ptr<void, void (*)(void*)> owner(memory, std::free);
    std::memset(memory, 0xcd, std::min(bytes, kMostGarbage));
    allocations_[reinterpret_cast<std::uintptr_t>(memory)] = {bytes, device};
    used += bytes;
    return owner.release();
  }

  void release(void* memory) {
    const std::lock_guard lock(mutex_);
    const auto allocation = allocations_.find(reinterpret_cast<std::uintptr_t>(memory));
    if (allocation == allocations_.end()) return;
    used_[allocation->second.device] -= allocation->second.bytes;
    allocations_.erase(allocation);
    std::free(memory);
  }

  /// The device of the one live allocation that the range lies in, if there is one.
  std::optional<int> deviceOf(const void* memory, std::size_t bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(memory);
    const std::lock_guard lock(mutex_);
    auto next = allocations_.upper_bound(address);
    if (next == allocations_.begin()) return std::nullopt;
    const auto [start, found] = *--next;
    if (address - start > found.bytes || bytes > found.bytes - (address - start)) {
      return std::nullopt;
    }
    return found.device;
  }

  bool holds(const void* memory, std::size_t bytes) { return deviceOf(memory, bytes).has_value(); }

  std::size_t bytesOn(int device) {
    const std::lock_guard lock(mutex_);
    return used_[device];
  }

  std::size_t liveAllocations() {
    const std::lock_guard lock(mutex_);
    return allocations_.size();
  }

 private:
  // Linux may grant an absurd request and kill the process when it is filled.
  static constexpr std::size_t kLargestAllocation = std::size_t{16} << 30;

  // Pages that nothing touches cost nothing, which keeps tests of huge arrays cheap.
  static constexpr std::size_t kMostGarbage = std::size_t{64} << 20;

  struct Allocation {
    std::size_t bytes;
    int device;
  };

  std::mutex mutex_;
  std::map<std::uintptr_t, Allocation> allocations_;
  std::map<int, std::size_t> used_;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
