// The proof that calls are atomic. Each notes the value that it found and the value that it left,
// and the notes must fit together into one serial order.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "atomic/crowd.cuh"
#include "support/values.cuh"

namespace test {

/// Aligned to its size, and with neither a default constructor nor an assignment.
template <std::size_t Size>
class Sealed {
 public:
  static constexpr unsigned kParts = Size / 4;

  Sealed(const Sealed&) = default;
  Sealed& operator=(const Sealed&) = delete;

  __host__ __device__ unsigned part(unsigned i) const { return words_.part(i); }

  template <class F>
  __host__ __device__ static Sealed from(F f) {
    return Sealed(Words<Size>::from(f));
  }

 private:
  __host__ __device__ explicit Sealed(Words<Size> words) : words_(words) {}

  alignas(Size) Words<Size> words_;
};

/// Tells values apart without their padding. It is 0 for zero bytes.
template <class T>
__device__ Word digest(const T& value) {
  Word sum = 0;
  VOTIVE_UNROLL(4)
  for (unsigned i = 0; i < T::kParts; ++i) sum = (sum * 263) + value.part(i);
  return sum;
}

struct Note {
  Word found, left;
};

template <class T>
__device__ Note note(const T& found, const T& left) {
  return {digest(found), digest(left)};
}

/// Whether some order of all `notes` starts at 0 and has each find what the one before left. So it
/// is if no value is found more often than it was left, and each can be reached from 0.
inline ::testing::AssertionResult isSerial(const std::vector<Note>& notes) {
  std::map<Word, int> unseen{{0, 1}};
  std::multimap<Word, Word> unreached;
  for (const Note& one : notes) {
    --unseen[one.found];
    ++unseen[one.left];
    unreached.emplace(one.found, one.left);
  }
  for (const auto& [value, count] : unseen) {
    if (count < 0) return ::testing::AssertionFailure() << value << " was found too often";
  }
  for (std::vector<Word> reached{0}; !reached.empty();) {
    const auto [first, last] = unreached.equal_range(reached.back());
    reached.pop_back();
    for (auto next = first; next != last; ++next) reached.push_back(next->second);
    unreached.erase(first, last);
  }
  if (unreached.empty()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << unreached.begin()->first << " came from nowhere";
}

/// Where the targets and their mutexes lie, and who shares them.
enum class Place : unsigned char { shared, globalForBlock, global, globalForSystem };

/// Before sm_60 there is no system scope. Only device code may look at this.
template <Place P>
constexpr Scope kScopeOf =
    P < Place::global                                                  ? Scope::block
    : P == Place::globalForSystem && votive::detail::kHasSystemAtomics ? Scope::system
                                                                       : Scope::device;

/// Each thread that takes part calls `Visit()(object, mutex, input, choice)` once, with a random
/// input and choice. The others return early.
template <class T, Place P, class Visit>
__global__ void __launch_bounds__(kMostThreads)
    visitTargets(Note* notes, void* globalObjects, void* globalMutexes, Crowd crowd) {
  using Mutex = votive::Mutex<kScopeOf<P>>;
  const unsigned first = P == Place::globalForBlock ? blockIdx.x * crowd.targets : 0;
  T* objects = static_cast<T*>(globalObjects) + first;
  Mutex* mutexes = static_cast<Mutex*>(globalMutexes) + first;
  if constexpr (P == Place::shared) {
    alignas(16) __shared__ unsigned char bytes[kMostTargets * sizeof(T)];
    __shared__ Mutex sharedMutexes[kMostTargets];
    votive::blockFill(bytes, 0);
    votive::blockFill(sharedMutexes, {});
    objects = reinterpret_cast<T*>(bytes);
    mutexes = sharedMutexes;
  }

  const unsigned thread = gridRank();
  if (!crowd.takesPart(thread)) return;
  const unsigned target = crowd.target(thread);
  const T input = T::from([&](unsigned i) { return crowd.draw(thread, 2 + i); });
  notes[thread] = Visit()(objects[target], mutexes[target], input, crowd.draw(thread, 1));
}

inline void expectSerialHistories(void (*kernel)(Note*, void*, void*, Crowd),
                                  std::size_t objectBytes, bool eachBlockAlone) {
  for (const Crowd& crowd : awkwardCrowds()) {
    const std::size_t targets = std::size_t{crowd.targets} * (eachBlockAlone ? crowd.blocks : 1);
    const DeviceArray<unsigned> objects(((targets * objectBytes) + 3) / 4);
    const DeviceArray<unsigned> mutexes(targets);
    const auto notes =
        resultsOf(crowd.size(), crowd.config(), kernel, objects.data(), mutexes.data(), crowd);

    std::vector<std::vector<Note>> histories(targets);
    for (unsigned thread = 0; thread < crowd.size(); ++thread) {
      if (!crowd.takesPart(thread)) continue;
      const unsigned first = eachBlockAlone ? thread / crowd.blockThreads() * crowd.targets : 0;
      histories[first + crowd.target(thread)].push_back(notes[thread]);
    }
    for (const auto& history : histories) ASSERT_TRUE(isSerial(history)) << describe(crowd);
  }
}

template <class T, Place P, class Visit>
void expectSerialHistories() {
  expectSerialHistories(visitTargets<T, P, Visit>, sizeof(T), P < Place::global);
}

}  // namespace test
