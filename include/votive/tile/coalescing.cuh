// The three coalescing rules, and the cost that they are counted in.
#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// How a generation of GPUs turns the loads of neighbouring threads into transactions.
///
/// Under `strict`, thread k must read word k of an aligned segment, in words of 4, 8 or 16 bytes.
/// That takes one transaction, or two for 16-byte words. Anything else takes 16 of 32 bytes each.
///
/// Under `lenient`, a segment has 32 bytes for 1-byte words, 64 for 2-byte words, and else 128. A
/// transaction is halved while one half is unused.
enum class Coalescing {
  strict,   ///< compute capability 1.0 and 1.1: a half-warp in perfect order, or 16 transactions
  lenient,  ///< 1.2 and 1.3: one transaction for each segment that a half-warp touches
  sectors,  ///< today: one for each 32-byte sector that a warp touches
};

/// What some loads from global memory cost, before any cache.
struct Traffic {
  std::size_t requests = 0;  ///< loads by a warp, or by a half-warp before sectors
  std::size_t transactions = 0;
  std::size_t bytesMoved = 0;
  std::size_t bytesNeeded = 0;  ///< the distinct bytes of each request, summed

  /// The share of the bytes moved that a thread asked for.
  VOTIVE_HOST_DEVICE constexpr double efficiency() const {
    return bytesMoved == 0 ? 1 : static_cast<double>(bytesNeeded) / static_cast<double>(bytesMoved);
  }
};

/// In a list of addresses, a thread that sits the access out.
inline constexpr std::size_t kIdleLane = ~std::size_t{0};

VOTIVE_END_NAMESPACE
