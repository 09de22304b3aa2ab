// fetchMin and fetchMax, and the pair that they are mostly used on.

#include <cmath>
#include <vector>

#include "atomic/history.cuh"

#if defined(VOTIVE_SIMULATOR)
#include <sys/mman.h>
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace test {
namespace {

template <class First, class Second>
constexpr bool pairHas(std::size_t bytes) {
  using Pair = votive::AlignedPair<First, Second>;
  static_assert(alignof(Pair) == sizeof(Pair));  // NOLINT(misc-redundant-expression)
  return sizeof(Pair) == bytes;
}

static_assert(pairHas<char, bool>(2) && pairHas<char, short>(4) && pairHas<float, int>(8) &&
              pairHas<int, char>(8) && pairHas<double, int>(16) && pairHas<Words<12>, double>(32));
static_assert(Nearest{1, 9} < Nearest{2, 0} && Nearest{1, 0} < Nearest{1, 1} &&
              !(Nearest{1, 1} < Nearest{1, 1}) && Nearest{2, 0} > Nearest{1, 9} &&
              Nearest{1, 2} == Nearest{1, 2} && Nearest{1, 2} != Nearest{1, 3});

using Extremes = DeviceTest;

/// Values are given by their bits.
struct Duel {
  Word minimum, maximum, offer, returnedByMin, returnedByMax;
};

template <class T>
__global__ void runDuels(Duel* duels) {
  Duel& duel = duels[rank()];
  const auto offer = as<T>(duel.offer);
  const votive::AtomicRef<T> minimum(objectAt<T>(&duel.minimum));
  const votive::AtomicRef<T> maximum(objectAt<T>(&duel.maximum));
  duel.returnedByMin = as<Word>(minimum.fetchMin(offer));
  duel.returnedByMax = as<Word>(maximum.fetchMax(offer));
}

/// Offers each value to each other. Any number replaces one of the `nans`, which replace nothing.
void expectOrder(void (*kernel)(Duel*), std::vector<Word> ascending,
                 const std::vector<Word>& nans) {
  const std::size_t numbers = ascending.size();
  std::vector<Word>& values = ascending;
  values.insert(values.end(), nans.begin(), nans.end());
  std::vector<Duel> duels;
  for (const Word held : values) {
    for (const Word offer : values) duels.push_back({held, held, offer, 0, 0});
  }
  const auto onDevice = toDevice(duels);
  votive::launch({1, duels.size()}, kernel, onDevice.data());
  duels = toHost(onDevice);

  for (std::size_t i = 0; i < duels.size(); ++i) {
    const std::size_t held = i / values.size();
    const std::size_t offer = i % values.size();
    const bool lowers = offer < numbers && offer < held;
    const bool raises = offer < numbers && (offer > held || held >= numbers);
    const Duel& duel = duels[i];
    ASSERT_EQ((std::vector{duel.minimum, duel.maximum, duel.returnedByMin, duel.returnedByMax}),
              (std::vector{values[lowers ? offer : held], values[raises ? offer : held],
                           values[held], values[held]}))
        << "value " << offer << " offered to value " << held;
  }
}

/// On both sides of zero: infinity, the largest number, 2 and the least subnormal.
template <class T>
void expectFloatOrder(Word infinity) {
  const Word minus = Word{1} << ((8 * sizeof(T)) - 1);
  const Word two = minus / 2;
  expectOrder(runDuels<T>,
              {minus + infinity, minus + infinity - 1, minus + two, minus + 1, minus, 0, 1, two,
               infinity - 1, infinity},
              {infinity + 1, minus - 1, minus + infinity + 1, minus + minus - 1});
}

TEST_F(Extremes, FloatsOrderTheirZerosAndIgnoreNan) {
  expectFloatOrder<float>(0x7f800000);
  expectFloatOrder<double>(0x7ff0000000000000);
#if !defined(VOTIVE_SIMULATOR)
  expectFloatOrder<__half>(0x7c00);
  expectFloatOrder<__nv_bfloat16>(0x7f80);
#endif
}

TEST_F(Extremes, SmallIntegersKeepTheirSign) {
  expectOrder(runDuels<signed char>, {0x80, 0xff, 0, 1, 0x7f}, {});
}

TEST_F(Extremes, PairsBreakTiesByTheirSecond) {
  const auto pair = [](float first, int second) { return as<Word>(Nearest{first, second}); };
  expectOrder(runDuels<Nearest>,
              {pair(-INFINITY, 5), pair(-2, -1), pair(-2, 1), pair(-2, 3), pair(-0.0F, 9),
               pair(0, 0), pair(3, -7), pair(INFINITY, 0)},
              {pair(NAN, -9), pair(NAN, 9)});
}

/// Looks at one part only, so values tie that differ.
struct ByFirstPart {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return a.part(0) < b.part(0);
  }
};

/// Minima and maxima compete, so that winners and losers keep meeting.
struct VisitWithComparison {
  template <class T, Scope S>
  __device__ Note operator()(T& object, votive::Mutex<S>& mutex, const T& input,
                             unsigned choice) const {
    const auto ref = lockFreeIfPossible(object, mutex);
    const ByFirstPart less;
    const T offer = T::from([&](unsigned i) { return input.part(i) % (i == 0 ? 8 : 256); });
    if (choice % 2 == 0) {
      const T found = ref.fetchMin(offer, less);
      return note(found, less(offer, found) ? offer : found);
    }
    const T found = ref.fetchMax(offer, less);
    return note(found, less(found, offer) ? offer : found);
  }
};

TEST_F(Extremes, LockFreeWithAComparison) {
  expectSerialHistories<Bytes<4, 4>, Place::global, VisitWithComparison>();
}

TEST_F(Extremes, LockedWithAComparison) {
  expectSerialHistories<Frozen, Place::global, VisitWithComparison>();
}

#if defined(VOTIVE_SIMULATOR)

__global__ void loseToZero(float* found, float* zero, votive::Mutex<>* mutex) {
  const auto lose = [](const auto& ref) {
    return 1 + ref.fetchMin(2) + ref.fetchMin(0) + ref.fetchMin(NAN) + ref.fetchMax(-0.0F);
  };
  found[rank()] =
      lose(votive::AtomicRef<float>(zero[0])) + lose(votive::LockedRef<float>(zero[1], *mutex));
}

// Only memory that is read-only can tell no write from a write of the same bits.
TEST_F(Extremes, ALoserWritesNothing) {
  void* page = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(page, MAP_FAILED);
  const DeviceArray<votive::Mutex<>> mutex(1);
  EXPECT_EQ(resultsOf(40, {1, 40}, loseToZero, static_cast<float*>(page), mutex.data()),
            std::vector<float>(40, 2));
  munmap(page, 4096);
}

#endif

}  // namespace
}  // namespace test
