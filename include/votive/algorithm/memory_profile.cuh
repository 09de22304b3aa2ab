// Measures whether memory that the CPU shares with the device beats copying.
#pragma once

#include <optional>
#include <votive/algorithm/access_pattern.cuh>
#include <votive/detail/memory_profile/rounds.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The median time of a round.
struct MemoryProfile {
  double copySeconds = 0;
  std::optional<double> sharedSeconds;        ///< none if the device cannot share
  AccessType recommended = AccessType::none;  ///< the type of the faster; `none` in a tie
};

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
  return votive::profileMemory<Word>(pattern.bytes / sizeof(Word), pattern.host,
                                     detail::PatternRound<Word>(pattern), rounds);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
