// What lets a collection be declared `__shared__`: no part of it has a constructor that does work.
#pragma once

#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Room for `Count` values, as bytes.
template <class T, std::size_t Count>
class Slots {
  static_assert(stl::is_trivially_copyable_v<T> && !stl::is_array_v<T>,
                "A collection's elements must be trivially copyable. Wrap an array in a struct.");
  static_assert(Count >= 1 && Count < 1U << 24, "A collection's capacity is from 1 to 2^24 - 1.");

  using Slot = Bits<sizeof(T)>;

 public:
  VOTIVE_DEVICE T get(unsigned index) const { return detail::bitCast<T>(Slot(slots_[index])); }
  VOTIVE_DEVICE void set(unsigned index, const T& value) {
    slots_[index] = detail::bitCast<Slot>(value);
  }
  VOTIVE_DEVICE Slot& bits(unsigned index) { return slots_[index]; }

 private:
  Slot slots_[Count];
};

namespace bases {

/// The base of all collections. A copy of one would be a thread's own, and silently take the calls
/// that were meant for the block's.
class SharedObject {
 public:
  SharedObject() = default;
  SharedObject(const SharedObject&) = delete;
  SharedObject& operator=(const SharedObject&) = delete;

 protected:
  /// Runs `setUp()` on one thread, between two barriers.
  template <class SetUp>
  VOTIVE_DEVICE void initWith(SetUp setUp) {
    collectiveBarrier();
    if (threadRank() == 0) {
      if constexpr (kChecks) mark_ = kInitialised;
      setUp();
    }
    collectiveBarrier();
  }

  VOTIVE_DEVICE void expectInitialised() const {
    if constexpr (kChecks) {
      expect(mark_ == kInitialised, "a collection was used before its init()", {"mark", mark_},
             {"expected", kInitialised});
    }
  }

 private:
  static constexpr unsigned kInitialised = 0x766f7465;

  unsigned mark_;
};

}  // namespace bases

using bases::SharedObject;

}  // namespace detail
VOTIVE_END_NAMESPACE
