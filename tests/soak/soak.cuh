// Runs every primitive in rounds of random shapes, and checks the books after each.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <votive/algorithm/combine_by_key.cuh>
#include <votive/algorithm/group_by.cuh>
#include <votive/algorithm/group_table.cuh>

#include "soak/anywhere_kernels.cuh"
#include "soak/block_kernels.cuh"
#include "soak/group_kernels.cuh"

namespace soak {

template <class T>
using DeviceArray = votive::SmartArray<T, votive::CudaHostDeviceType::DEVICE>;

template <class... Parameters, class... Arguments>
void launch(const Round& round, void (*kernel)(Round, Parameters...), Arguments... arguments) {
  votive::launch({round.blocks, round.block}, kernel, round, arguments...);
}

template <void (*Kernel)(Round)>
void inBlocks(const Round& round) {
  launch(round, Kernel);
}

/// Calls `work(table, mutexes)` on fresh global memory, and audits the table.
template <class T, class Work>
void onTable(const Round& round, bool allFetched, Work work) {
  constexpr unsigned kAuditors = 32;
  const DeviceArray<T> cells(round.keys);
  const DeviceArray<votive::Mutex<>> mutexes(round.keys);
  const votive::Span<T> table(cells.data(), round.keys);
  work(table, votive::Span<votive::Mutex<>>(mutexes.data(), round.keys));
  votive::launch({(round.keys / 4096) + 1, kAuditors}, auditGlobal<T>, round, table, allFetched);
}

template <class T>
void acrossBlocks(const Round& round) {
  onTable<T>(round, round.way != kTwoMutexes,
             [&](auto table, auto mutexes) { launch(round, useGlobal<T>, table, mutexes.data()); });
}

template <class T>
void accumulate(const Round& round) {
  onTable<T>(round, false, [&](auto table, auto mutexes) {
    launch(round, useAccumulator<T>, votive::Accumulator<T, Add>(table, Add(), T{}, mutexes));
  });
}

inline void sumInPlace(const Round& round) {
  onTable<Narrow>(round, false, [&](auto table, auto /*mutexes*/) {
    const votive::Accumulator sums(table, votive::Sum());
    launch(round, useView<Narrow, votive::Sum, std::remove_const_t<decltype(sums)>>, sums);
  });
}

template <class T, class Op>
void sumInTable(const Round& round) {
  onTable<T>(round, false, [&](auto table, auto /*mutexes*/) {
    const votive::ScatterTable<T, Op> sums(round.keys);
    launch(round, useView<T, Op, votive::ScatterView<T, Op>>, sums.view());
    sums.combineInto(table);
  });
}

/// The keys are its capacity, so it is often full in the rounds that have few.
template <votive::JobOrder Order>
void spreadJobs(const Round& round) {
  using Pool = votive::GridJobPool<unsigned, 256>;
  const Pool pool(round.keys, Order);
  launch(round, useGridPool<Pool::View>, pool.view());
}

inline unsigned volume(dim3 block) { return block.x * block.y * block.z; }

template <class Key, class T>
void auditGroups(const Round& round, const votive::Groups<Key, T>& groups) {
  onTable<T>(round, false, [&](auto table, auto /*mutexes*/) {
    votive::launch({(groups.keys.size() / 4096) + 1, 32}, spreadGroups<Key, T>, round, groups.keys,
                   groups.totals.data(), table);
  });
}

/// Every other round has room for only half of its keys.
inline void groupInTable(const Round& round) {
  votive::GroupTable<SparseKey, Narrow, votive::Sum> table((round.keys >> (round.seed % 2)) + 1);
  launch(round, useGroups<Narrow>, table.view());
  if (round.seed % 2 != 0) table.acceptRefusals();
  table.grow(round.keys);
  auditGroups(round, table.groups());
}

enum HostWay : unsigned char { kAnyOrder, kDeterministic, kSum, kGroupBy };

inline void combineFromHost(const Round& round) {
  const std::size_t count = std::size_t{round.blocks} * volume(round.block) * round.trips;
  const DeviceArray<unsigned> keys(count);
  const DeviceArray<Wide> values(count);
  launch(round, writeItems<Wide>, keys.data(), values.data());
  if (round.way == kGroupBy)
    return auditGroups(round, votive::groupBy(keys, values, votive::Sum()));
  onTable<Wide>(round, false, [&](auto table, auto /*mutexes*/) {
    const votive::CombineOptions options{nullptr, round.way == kDeterministic,
                                         &round.ledger->balance};
    if (round.way == kSum) return votive::combineByKey(keys, values, table, votive::Sum(), options);
    votive::combineByKey(keys, values, table, Add(), Wide{}, options);
  });
}

/// Where the table lies. In global memory, every fourth round has only a few keys, and is short if
/// that makes threads wait for each other.
enum Table : unsigned char { kShared, kGlobal, kGlobalWithWaits };

struct Trial {
  const char* name;
  unsigned share;  ///< of all operations, in thousandths; the slower calls get less
  Table table;
  void (*run)(const Round&);
  int way = 0;
};

inline constexpr auto kBallot = inBlocks<useBlockAtomics<votive::Election::ballot>>;
inline constexpr auto kSingleWinner = inBlocks<useBlockAtomics<votive::Election::singleWinner>>;

inline constexpr Trial kTrials[] = {
    {"critical", 60, kShared, kBallot, kCritical},
    {"update", 60, kShared, kBallot, kUpdate},
    {"fetchUpdate", 60, kShared, kBallot, kFetchUpdate},
    {"combine", 60, kShared, kBallot, kCombine},
    {"criticalByKey", 60, kShared, kBallot, kCriticalByKey},
    {"criticalByKeys", 30, kShared, kBallot, kCriticalByKeys},
    {"updateByKey", 40, kShared, kBallot, kUpdateByKey},
    {"fetchUpdateByKey", 60, kShared, kBallot, kFetchUpdateByKey},
    {"combineByKey", 60, kShared, kBallot, kCombineByKey},
    {"singleWinner critical", 5, kShared, kSingleWinner, kCritical},
    {"singleWinner criticalByKey", 5, kShared, kSingleWinner, kCriticalByKey},
    {"shared Mutex", 5, kShared, inBlocks<useShared<Narrow>>, kMutex},
    {"shared Mutex, two", 5, kShared, inBlocks<useShared<Narrow>>, kTwoMutexes},
    {"shared AtomicRef", 5, kShared, inBlocks<useShared<Narrow>>, kAtomicRef},
    {"shared LockedRef", 5, kShared, inBlocks<useShared<Narrow>>, kLockedRef},
    {"Mutex", 15, kGlobalWithWaits, acrossBlocks<Wide>, kMutex},
    {"Mutex, two", 10, kGlobalWithWaits, acrossBlocks<Wide>, kTwoMutexes},
    {"AtomicRef, 8 bytes", 15, kGlobalWithWaits, acrossBlocks<Narrow>, kAtomicRef},
    {"AtomicRef, 16 if it can", 10, kGlobalWithWaits, acrossBlocks<Wide>, kAtomicRef},
    {"LockedRef", 10, kGlobalWithWaits, acrossBlocks<Wide>, kLockedRef},
    {"Accumulator, 8 bytes", 30, kGlobal, accumulate<Narrow>, kDirect},
    {"Accumulator, 16 bytes", 20, kGlobalWithWaits, accumulate<Wide>, kDirect},
    {"BlockAccumulator", 40, kGlobal, accumulate<Narrow>, kCached},
    {"host combineByKey", 30, kGlobal, combineFromHost, kAnyOrder},
    {"the same, deterministic", 20, kGlobal, combineFromHost, kDeterministic},
    {"the same, Sum", 20, kGlobal, combineFromHost, kSum},
    {"groupBy", 10, kGlobal, combineFromHost, kGroupBy},
    {"GroupTable", 10, kGlobal, groupInTable, kDirect},
    {"the same, cached", 10, kGlobal, groupInTable, kCached},
    {"Accumulator, Sum", 20, kGlobal, sumInPlace, kDirect},
    {"the same, cached", 20, kGlobal, sumInPlace, kCached},
    {"ScatterTable, Sum", 20, kGlobal, sumInTable<Narrow, votive::Sum>, kDirect},
    {"ScatterTable, ExactSum", 20, kGlobal, sumInTable<Exact, ExactAdd>, kDirect},
    {"the same, cached", 20, kGlobal, sumInTable<Exact, ExactAdd>, kCached},
    {"BlockStack", 35, kShared, inBlocks<useContainer<votive::BlockStack<unsigned, 1000>>>},
    {"BlockQueue", 35, kShared, inBlocks<useContainer<votive::BlockQueue<unsigned, 1000>>>},
    {"BlockPriorityQueue", 10, kShared,
     inBlocks<useContainer<votive::BlockPriorityQueue<unsigned, 200>>>},
    {"JobPool", 30, kShared, inBlocks<usePool<votive::JobPool<unsigned, 1000>>>},
    {"GridJobPool, newest first", 10, kGlobalWithWaits, spreadJobs<votive::JobOrder::newestFirst>},
    {"GridJobPool, oldest first", 10, kGlobalWithWaits, spreadJobs<votive::JobOrder::oldestFirst>}};

class Planner {
 public:
  explicit Planner(unsigned seed) : random_(seed) {}

  /// The trial's round number `index`, of roughly `operations` or fewer.
  Round plan(const Trial& trial, unsigned index, Count operations, Ledger* ledger) {
    const bool spread = trial.table != kShared && index % 4 != 1;
    if (trial.table == kGlobalWithWaits && !spread) operations = std::min(operations, kWhenWaiting);

    Round round{};
    round.way = trial.way;
    round.seed = static_cast<unsigned>(random_());
    round.block = shape();
    round.keys = spread ? kManyKeys * ofAnyScale(16) : ofAnyScale(kSharedKeys);
    round.density = std::min(between(32, 320), 256U);
    round.run = ofAnyScale(64);
    round.ledger = ledger;

    const Count visits = operations * 256 / round.density / volume(round.block);
    const unsigned resident = multiprocessors_ * std::min(2048 / volume(round.block), 32U);
    const unsigned blocks = between(resident / 2, 2 * resident);
    round.blocks = static_cast<unsigned>(std::clamp<Count>(visits / kFewestTrips, 2, blocks));
    round.trips = static_cast<unsigned>(std::max(visits / round.blocks, kFewestTrips));
    return round;
  }

 private:
  static constexpr unsigned kMostThreads = votive::kSimulated ? 100 : 1024;
  static constexpr unsigned kManyKeys = votive::kSimulated ? 1 << 10 : 1 << 16;
  static constexpr Count kWhenWaiting = 1 << 16;
  static constexpr Count kFewestTrips = 4;

  unsigned between(unsigned least, unsigned most) {
    return least + static_cast<unsigned>(random_() % (most - least + 1));
  }

  /// From 1 to `most`, where small numbers are about as likely as large ones.
  unsigned ofAnyScale(unsigned most) {
    unsigned scales = 0;
    while (most >> scales > 1) ++scales;
    return between(1, most >> between(0, scales));
  }

  dim3 shape() {
    const unsigned z = between(0, 3) == 0 ? between(2, 5) : 1;
    const unsigned y = between(0, 2) == 0 ? between(2, 9) : 1;
    const unsigned most = kMostThreads / (y * z);
    return {between(0, 7) == 0 ? most : between(1, between(0, 3) == 0 ? ofAnyScale(most) : most), y,
            z};
  }

  std::mt19937 random_;
  unsigned multiprocessors_ = static_cast<unsigned>(votive::DeviceInfo().multiprocessors);
};

/// Does and reports at least `operations`. Returns false at the first round that does not balance.
inline bool run(Count operations, unsigned seed) {
  using Clock = std::chrono::steady_clock;
  constexpr Count kLargestRound = 1 << 24;
  Planner planner(seed);
  Count total = 0;
  for (const Trial& trial : kTrials) {
    const Count quota = ((operations / 1000) + 1) * trial.share;
    const Clock::time_point start = Clock::now();
    Count done = 0;
    unsigned rounds = 0;
    for (; done < quota || rounds < 2; ++rounds) {
      const DeviceArray<Ledger> ledger(1);
      const Round round =
          planner.plan(trial, rounds, std::min(quota / 16, kLargestRound), ledger.data());
      trial.run(round);
      const Ledger result = votive::SmartArray<Ledger>(ledger)[0];
      if (result.balance != 0 || result.checksum != 0) {
        std::printf(
            "FAILED: %s, seed %u, round %u: %u blocks of %u x %u x %u, %u trips, %u keys: "
            "%lld lost, checksum %08x\n",
            trial.name, seed, rounds, round.blocks, round.block.x, round.block.y, round.block.z,
            round.trips, round.keys, static_cast<long long>(result.balance), result.checksum);
        return false;
      }
      done += result.operations;
    }
    std::printf("%-28s %12llu operations %5u rounds %7.2f s\n", trial.name, done, rounds,
                std::chrono::duration<double>(Clock::now() - start).count());
    std::fflush(stdout);
    total += done;
  }
  std::printf("%llu operations on %s with seed %u, and none lost\n", total,
              votive::deviceName().c_str(), seed);
  return total >= operations;
}

}  // namespace soak
