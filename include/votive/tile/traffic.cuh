// The three coalescing rules, and what a list of addresses costs under each.
#pragma once

#include <votive/core/span.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/tile/fault.cuh>

VOTIVE_BEGIN_NAMESPACE

/// How a generation of GPUs turns the loads of neighbouring threads into transactions.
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

namespace detail {

inline constexpr std::size_t kSectorBytes = 32;
inline constexpr std::size_t kHalfWarp = 16;

VOTIVE_HOST_DEVICE constexpr std::size_t requestLanes(Coalescing rule) {
  return rule == Coalescing::sectors ? 2 * kHalfWarp : kHalfWarp;
}

/// Moving all addresses by a multiple of this changes no count. It is at most 32 words.
VOTIVE_HOST_DEVICE constexpr std::size_t segmentBytes(Coalescing rule, std::size_t wordBytes) {
  if (rule == Coalescing::strict) return kHalfWarp * wordBytes;
  return rule == Coalescing::lenient ? kSectorBytes * minOf(wordBytes, 4) : kSectorBytes;
}

/// Adds up requests, each given as runs of consecutive words in ascending order of address.
class Coalescer {
 public:
  VOTIVE_HOST_DEVICE constexpr Coalescer(Coalescing rule, std::size_t wordBytes)
      : strict_(rule == Coalescing::strict),
        wordBytes_(wordBytes),
        segment_(segmentBytes(rule, wordBytes)) {}

  /// The lanes from `lane` on read `words` words from `address` on. Only a run of one word may
  /// repeat an address.
  VOTIVE_HOST_DEVICE constexpr void add(std::size_t lane, std::size_t address, std::size_t words) {
    const std::size_t last = address + (words * wordBytes_) - 1;
    if (!open_ || last != high_) traffic_.bytesNeeded += words * wordBytes_;
    if (strict_) {
      if (!open_) low_ = address;
      inOrder_ = inOrder_ && address % segment_ == lane * wordBytes_ && together(low_, address);
    } else {
      coverSegments(address, last);
    }
    high_ = last;
    open_ = true;
  }

  VOTIVE_HOST_DEVICE constexpr void endRequest() {
    if (!open_) return;
    ++traffic_.requests;
    if (!strict_) {
      fetchShrunk(low_, high_);
    } else if (inOrder_ && wordBytes_ >= 4) {
      fetch(wordBytes_ == 16 ? 2 : 1, minOf(segment_, 128));
    } else {
      fetch(kHalfWarp, kSectorBytes);
    }
    open_ = false;
    inOrder_ = true;
  }

  VOTIVE_HOST_DEVICE constexpr Traffic traffic() const { return traffic_; }

 private:
  VOTIVE_HOST_DEVICE constexpr bool together(std::size_t a, std::size_t b) const {
    return (a ^ b) < segment_;
  }

  /// Fetches all but the last segment, which the next run may share.
  VOTIVE_HOST_DEVICE constexpr void coverSegments(std::size_t first, std::size_t last) {
    if (!open_ || !together(low_, first)) {
      if (open_) fetchShrunk(low_, high_);
      low_ = first;
    }
    if (together(low_, last)) return;
    fetchShrunk(low_, low_ | (segment_ - 1));
    fetch((last / segment_) - (low_ / segment_) - 1, segment_);
    low_ = last - (last % segment_);
  }

  /// One segment, halved while a half is unused.
  VOTIVE_HOST_DEVICE constexpr void fetchShrunk(std::size_t first, std::size_t last) {
    std::size_t bytes = segment_;
    while (bytes > kSectorBytes && (first ^ last) < bytes / 2) bytes /= 2;
    fetch(1, bytes);
  }

  VOTIVE_HOST_DEVICE constexpr void fetch(std::size_t transactions, std::size_t bytesEach) {
    traffic_.transactions += transactions;
    traffic_.bytesMoved += transactions * bytesEach;
  }

  bool strict_;
  std::size_t wordBytes_;
  std::size_t segment_;
  Traffic traffic_;
  bool open_ = false;
  bool inOrder_ = true;
  std::size_t low_ = 0;  // the first and last bytes that are wanted and not yet fetched
  std::size_t high_ = 0;
};

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkWord(std::size_t wordBytes, Require& require) {
  return require(wordBytes != 0 && kVectorBytes % wordBytes == 0,
                 "a word has 1, 2, 4, 8 or 16 bytes", {"wordBytes", wordBytes},
                 {"most", kVectorBytes});
}

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkAddresses(Span<const std::size_t> addresses,
                                                 std::size_t wordBytes, Require&& require) {
  bool good = checkWord(wordBytes, require);
  for (const std::size_t address : addresses) {
    good = good && require(address == kIdleLane || address % wordBytes == 0,
                           "an address must be a multiple of the word", {"address", address},
                           {"wordBytes", wordBytes});
  }
  return good;
}

}  // namespace detail

VOTIVE_HOST_DEVICE constexpr Fault faultOf(Span<const std::size_t> addresses,
                                           std::size_t wordBytes) {
  detail::Inquire inquire;
  detail::checkAddresses(addresses, wordBytes, inquire);
  return inquire.fault;
}

/// The traffic when thread `i` loads a word from the byte address `addresses[i]`. Every 32 entries
/// are a warp.
///
///     const std::size_t addresses[] = {0, 4, votive::kIdleLane, 64};
///     votive::countTraffic(addresses, 4, votive::Coalescing::sectors).transactions;  // 2
VOTIVE_HOST_DEVICE constexpr Traffic countTraffic(Span<const std::size_t> addresses,
                                                  std::size_t wordBytes, Coalescing rule) {
  detail::checkAddresses(addresses, wordBytes, detail::Insist{});
  const std::size_t lanes = detail::requestLanes(rule);
  detail::Coalescer coalescer(rule, wordBytes);
  for (std::size_t first = 0; first < addresses.size(); first += lanes) {
    const auto request = addresses.subspan(first, detail::minOf(lanes, addresses.size() - first));

    std::size_t ascending[2 * detail::kHalfWarp] = {};
    std::size_t active = 0;
    for (std::size_t lane = 0; lane < request.size(); ++lane) {
      if (request[lane] == kIdleLane) continue;
      std::size_t place = active++;
      for (; place > 0 && request[ascending[place - 1]] > request[lane]; --place) {
        ascending[place] = ascending[place - 1];
      }
      ascending[place] = lane;
    }

    for (std::size_t i = 0; i < active; ++i) coalescer.add(ascending[i], request[ascending[i]], 1);
    coalescer.endRequest();
  }
  return coalescer.traffic();
}

VOTIVE_END_NAMESPACE
