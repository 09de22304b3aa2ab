// Stands in for the internal helpers that this release's tests borrow, in the simulator. It comes
// before each file's own macros, so it includes nothing of Votive.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#if defined(VOTIVE_SIM_ARCH)
#define STAND_IN_ARCH VOTIVE_SIM_ARCH
#else
#define STAND_IN_ARCH 900
#endif

#define STAND_IN_ASAN 0

namespace stand_in {

#if defined(VOTIVE_CHECKS)
inline constexpr bool kChecks = VOTIVE_CHECKS != 0;
#else
inline constexpr bool kChecks = true;
#endif

inline constexpr bool kHasSystemAtomics = STAND_IN_ARCH >= 600;
inline constexpr bool kHasShortCompareAndSwap = STAND_IN_ARCH >= 700;
inline constexpr std::size_t kWidestAtomicBytes = STAND_IN_ARCH >= 900 ? 16 : 8;
inline constexpr std::size_t kWidestOrderedBytes = STAND_IN_ARCH >= 700 ? 16 : 8;

namespace simulator {
inline constexpr bool kSanitized = false;
inline constexpr bool kAddressSanitizer = false;
}  // namespace simulator

enum class Operation {
  weak,
  ordered,
  exchange,
  compareAndSwap,
  add,
  min,
  max,
  bitAnd,
  bitOr,
  bitXor,
  inc,
  dec
};

/// The leading bytes of `from`, padded with zeros.
template <class To, class From>
To reuseBytes(const From& from) {
  unsigned char bytes[sizeof(To)] = {};
  std::memcpy(bytes, &from, std::min(sizeof(To), sizeof(From)));
  return __builtin_bit_cast(To, bytes);
}

/// The simulator's device memory is the host's.
enum class Direction { toDevice };
inline void copyBytes(const char* /*caller*/, void* to, const void* from, std::size_t bytes,
                      Direction /*direction*/) {
  std::memcpy(to, from, bytes);
}

}  // namespace stand_in
