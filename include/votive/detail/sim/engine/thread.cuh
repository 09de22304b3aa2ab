// What the simulator knows of a launch and of each thread in it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>
#include <votive/config.cuh>
#include <votive/detail/sim/engine/fiber.cuh>
#include <votive/detail/sim/intrinsics/keywords.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

struct Kernel {
  dim3 grid;
  dim3 block;
  std::size_t sharedBytes = 0;
  const void* code = nullptr;  ///< the kernel's address
  std::function<void()> body;  ///< calls it with its arguments
};

/// As a default argument, `{}` is the caller's line.
struct SourceLine {
  const char* file;
  int line;

  SourceLine(const char* path = __builtin_FILE(), int number = __builtin_LINE())
      : file(path), line(number) {}

  VOTIVE_DETAIL_HOT bool operator==(const SourceLine& other) const {
    return line == other.line && (file == other.file || std::strcmp(file, other.file) == 0);
  }
};

/// A call of an intrinsic, at which the scheduler may switch threads.
struct Call {
  const char* name = "";
  SourceLine site;
  const void* instantiation = nullptr;  ///< tells apart the copies of one line in a template

  VOTIVE_DETAIL_HOT bool sameIntrinsic(const Call& other) const {
    return __builtin_expect(name == other.name, 1) || std::strcmp(name, other.name) == 0;
  }

  VOTIVE_DETAIL_HOT bool operator==(const Call& other) const {
    return site == other.site && instantiation == other.instantiation && sameIntrinsic(other);
  }
};

struct Warp;

/// One lane's part in a warp intrinsic.
struct WarpRequest {
  unsigned mask = 0;
  unsigned source = 0;  ///< the lane whose value this one asks for
  std::uint64_t value = 0;
  void (*answer)(Warp, unsigned lanes) = nullptr;  ///< called once for all the lanes that meet
};

inline constexpr unsigned kMostThreads = 1024;  ///< in a block
inline constexpr unsigned kMostWarps = kMostThreads / warpSize;

/// Most steps touch only the first two cache lines.
struct alignas(64) Thread {
  enum class State : unsigned char { runnable, atBarrier, atWarpIntrinsic, finished };

  Fiber* fiber = nullptr;
  uint3 index{};
  unsigned rank = 0;
  WarpRequest request{};     ///< while at a warp intrinsic
  std::uint64_t answer = 0;  ///< of the warp intrinsic that released it
  unsigned met = 0;          ///< the lanes that took part in that
  State state = State::runnable;
  bool gathering = false;  ///< inside __activemask, and not yet given a group
  bool polled = false;     ///< its latest atomic changed nothing, and it has met nobody since

  Call call{};                  ///< the latest
  const char* frame = nullptr;  ///< about where its stack ends
  std::uint64_t alarm = 0;      ///< it sleeps until Progress::clock is here
  std::uint64_t lastPoll = 0;   ///< identifies the latest atomic that changed nothing
  std::uint64_t spinEpoch = 0;  ///< the Progress::epoch in which it last repeated one
  unsigned notWaiting = 0;      ///< the NotWaiting scopes that it is in

  // Of the scoped operation that it is in, if any.
  const SourceLine* caller = nullptr;
  Order order = Order::relaxed;
  Scope scope = Scope::device;

  std::uint64_t wordsRead = 0;  ///< what its next fence acquires; see Races
  bool racesOnPurpose = false;

  VOTIVE_DETAIL_HOT unsigned warp() const { return rank / warpSize; }
  VOTIVE_DETAIL_HOT unsigned lane() const { return rank % warpSize; }
  VOTIVE_DETAIL_HOT unsigned bit() const { return 1U << lane(); }
  VOTIVE_DETAIL_HOT bool finished() const { return state == State::finished; }

  /// Member by member, so that `latest` can stay in registers.
  VOTIVE_DETAIL_HOT void reach(const Call& latest) {
    call.name = latest.name;
    call.site.file = latest.site.file;
    call.site.line = latest.site.line;
    call.instantiation = latest.instantiation;
  }

  /// Fetches what a switch to this thread touches first.
  VOTIVE_DETAIL_HOT void prefetch() const {
    __builtin_prefetch(fiber);
    if (frame == nullptr) return;  // it has not started
    __builtin_prefetch(frame - 48);
    __builtin_prefetch(frame + 16);
    __builtin_prefetch(frame + 80);
    __builtin_prefetch(frame + 144);
  }
};

/// 32 threads, or fewer at the end of a block.
struct Warp {
  Thread* first;
  Thread* last;

  /// The warp at `index` in a block of `count` threads.
  VOTIVE_DETAIL_HOT static Warp of(Thread* threads, unsigned count, unsigned index) {
    const unsigned end = (index + 1) * warpSize;
    return {threads + (end - warpSize), threads + (end < count ? end : count)};
  }

  Thread* begin() const { return first; }
  Thread* end() const { return last; }
  VOTIVE_DETAIL_HOT unsigned index() const { return first->warp(); }
  VOTIVE_DETAIL_HOT unsigned lanes() const { return ~0U >> (warpSize - (last - first)); }
  VOTIVE_DETAIL_HOT Thread& lowest(unsigned among) const { return first[__builtin_ctz(among)]; }

  template <class Test>
  unsigned lanesWhere(Test test) const {
    unsigned found = 0;
    for (const Thread& thread : *this) found |= test(thread) ? thread.bit() : 0;
    return found;
  }
};

/// Tells a launch that spins from one that works.
struct Progress {
  std::uint64_t epoch = 1;    ///< rises whenever a thread does something that could end a spin
  std::uint64_t repeats = 0;  ///< of fruitless atomics, in this epoch
  std::uint64_t clock = 0;    ///< in steps, and it leaps while every thread sleeps or spins
  std::uint64_t finishedThreads = 0;
  std::uint64_t openedBarriers = 0;

  void advance() {
    ++epoch;
    repeats = 0;
  }

  /// `thread` has changed nothing; `identity` is equal for equal operations.
  void notePoll(Thread& thread, std::uint64_t identity) {
    if (thread.notWaiting != 0) return advance();
    if (std::exchange(thread.lastPoll, identity) != identity) return advance();
    thread.spinEpoch = epoch;
    ++repeats;
  }
};

/// The coordinates of the `rank`-th place in `shape`, x fastest.
inline uint3 coordinatesOf(std::uint64_t rank, dim3 shape) {
  return {static_cast<unsigned>(rank % shape.x), static_cast<unsigned>(rank / shape.x % shape.y),
          static_cast<unsigned>(rank / shape.x / shape.y)};
}

inline std::uint64_t volumeOf(dim3 shape) { return std::uint64_t{shape.x} * shape.y * shape.z; }

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
