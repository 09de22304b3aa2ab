#pragma once

#include <votive/core/span.cuh>
#include <votive/detail/block/ballot_election.cuh>
#include <votive/detail/block/context.cuh>
#include <votive/detail/block/single_winner_election.cuh>
#include <votive/detail/block/table.cuh>
#include <votive/detail/core/keys.cuh>
#include <votive/detail/core/section_result.cuh>
#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE

/// How the threads of a block decide whose turn it is.
enum class Election {
  /// Warp ballots. Calls act in order of rank.
  ballot,
  /// Waiting threads write their rank to one word, and the survivor goes. Exclusion, but no order.
  singleWinner,
};

/// Makes any operation on any type atomic among the threads of a block, without locks.
///
///     using Atomics = votive::BlockAtomics<256>;
///     __shared__ Atomics::TempStorage scratch;
///     Atomics(scratch).critical([&] { list[length++] = item; }, item.wanted);
///
/// The contract of every call:
/// - Every thread of the block makes it. One with nothing to do passes `active = false`; its key is
///   never used, and its result is `T{}`, or zero bytes where `T` has no default constructor.
/// - Threads act in order of linear rank (in keyed calls: among those that share a key).
/// - Writes made before it are visible inside it, and its writes to the whole block after it. Calls
///   may follow each other on one scratch with no barrier.
/// - `target`, `table`, `step` and `op`, captures included, are the same for all threads.
///   `step` and `op` are pure: they may run on any thread, and more than once.
/// - The data lies in shared memory, or in global memory that only this block touches.
/// - A section calls no collective and no barrier, and touches only what its keys name. It waits
///   for no other thread: sections with different keys may run side by side, but need not.
/// - A section uses no `__restrict__` pointer or `__ldg` on its data. Targets and tables may.
/// - Targets, inputs and values are trivially copyable, and need only a copy constructor. An input
///   or value must not point to a thread's local variables.
///
/// A block larger than `MaxThreads` stops the kernel. With VOTIVE_CHECKS, so do a thread that has
/// returned before the call, and a key outside an array or a Span.
///
/// @tparam MaxThreads    The largest block that will use it, in any shape.
/// @tparam Vote          The election.
/// @tparam ScratchBytes  The size of TempStorage. More makes calls on large types faster; a type
///                       that does not fit runs at the speed of `critical`. The least is 256 bytes
///                       a warp. The default adds as much again, up to 2 KiB.
template <int MaxThreads = 1024, Election Vote = Election::ballot,
          std::size_t ScratchBytes = detail::defaultScratchBytes(MaxThreads)>
class BlockAtomics {
  static_assert(MaxThreads >= 1 && MaxThreads <= static_cast<int>(detail::kMaxBlockThreads),
                "A block has 1 to 1024 threads.");
  static_assert(ScratchBytes >= detail::leastScratchBytes(MaxThreads),
                "BlockAtomics needs a scratch of at least 256 bytes for each warp of MaxThreads.");

 public:
  /// Place it in shared memory, in a union if you like. It needs no initialisation, keeps nothing
  /// between calls, and is free for other uses as soon as a call returns. Before a call, any other
  /// user of the memory must have passed a barrier.
  struct alignas(detail::kVectorBytes) TempStorage {
    unsigned char bytes[ScratchBytes];
  };

  VOTIVE_DEVICE explicit BlockAtomics(TempStorage& scratch)
      : block_(__builtin_addressof(scratch)) {}

  /// Runs `section()` on one thread at a time, and returns its result. Costs one trip through the
  /// section for each active thread, and a barrier for each warp that has one.
  ///
  ///     int slot = atomics.critical([&] { return heap.insert(item); });
  template <class Section>
  VOTIVE_DEVICE auto critical(Section&& section, bool active = true) const {
    detail::SectionResult<Section> run(section);
    Algorithms::critical(block_, run, active);
    return run.take();
  }

  /// Runs `section()` on one thread at a time among those with equal keys, and returns its result.
  ///
  ///     atomics.criticalByKey(bucket, [&] { buckets[bucket].append(item); });
  template <class Key, class Section>
  VOTIVE_DEVICE auto criticalByKey(Key key, Section&& section, bool active = true) const {
    detail::SectionResult<Section> run(section);
    Algorithms::criticalByKey(block_, key, run, active);
    return run.take();
  }

  /// The same with two keys held at once. They may be equal, and in any order: it cannot deadlock.
  ///
  ///     atomics.criticalByKeys(from, to, [&] { balance[from] -= sum; balance[to] += sum; });
  template <class KeyA, class KeyB, class Section>
  VOTIVE_DEVICE auto criticalByKeys(KeyA keyA, KeyB keyB, Section&& section,
                                    bool active = true) const {
    detail::SectionResult<Section> run(section);
    Algorithms::criticalByHashes(block_, detail::hashKey(keyA), detail::hashKey(keyB), run, active);
    return run.take();
  }

  /// `target = step(target, input)` for each thread. One thread applies all inputs in registers, so
  /// it costs little more than the steps themselves.
  ///
  ///     atomics.update(hash, word, [](unsigned h, unsigned w) { return 31 * h + w; });
  template <class T, class Input, class Step>
  VOTIVE_DEVICE void update(T& target, Input input, Step step, bool active) const {
    updateTarget<false>(target, input, step, active);
  }

  /// With every thread active, which spares a vote and a barrier.
  template <class T, class Input, class Step>
  VOTIVE_DEVICE void update(T& target, Input input, Step step) const {
    updateTarget<false>(target, input, step, detail::AllActive{});
  }

  /// As update, and returns the value that this thread's step started from.
  ///
  ///     int offset = atomics.fetchUpdate(used, length, [](int a, int b) { return a + b; });
  template <class T, class Input, class Step>
  VOTIVE_DEVICE T fetchUpdate(T& target, Input input, Step step, bool active = true) const {
    return updateTarget<true>(target, input, step, active);
  }

  /// As update, on `table[key]`. The table is a pointer, an array or a Span.
  ///
  ///     atomics.updateByKey(stats, label, sample, addSample);
  template <class Table, class Key, class Input, class Step>
  VOTIVE_DEVICE void updateByKey(Table&& table, Key key, Input input, Step step,
                                 bool active = true) const {
    updateElement<false>(table, key, input, step, active);
  }

  /// As fetchUpdate, on `table[key]`.
  template <class Table, class Key, class Input, class Step>
  VOTIVE_DEVICE detail::ElementOf<Table> fetchUpdateByKey(Table&& table, Key key, Input input,
                                                          Step step, bool active = true) const {
    return updateElement<true>(table, key, input, step, active);
  }

  /// `target = op(target, value)` for each thread, where `op` is associative. Operands are
  /// regrouped, the same way on every run, but never reordered. Costs two or three barriers and a
  /// parallel reduction. The grouping depends only on this class's parameters, the block's size,
  /// the keys and which threads are active.
  ///
  ///     atomics.combine(total, x, [](float a, float b) { return a + b; });
  template <class T, class Op>
  VOTIVE_DEVICE void combine(T& target, detail::NonDeduced<T> value, Op op, bool active) const {
    checkTypes<T, T, Op>();
    detail::shareWithBlock(__builtin_addressof(target));
    Algorithms::combine(block_, target, value, op, active);
  }

  /// With every thread active, which spares the vote.
  template <class T, class Op>
  VOTIVE_DEVICE void combine(T& target, detail::NonDeduced<T> value, Op op) const {
    checkTypes<T, T, Op>();
    detail::shareWithBlock(__builtin_addressof(target));
    Algorithms::combine(block_, target, value, op, detail::AllActive{});
  }

  /// As combine, on `table[key]`.
  ///
  ///     atomics.combineByKey(boxes, cluster, Box{point, point}, enclose);
  template <class Table, class Key, class Op>
  VOTIVE_DEVICE void combineByKey(Table&& table, Key key, detail::ElementOf<Table> value, Op op,
                                  bool active = true) const {
    checkTypes<detail::ElementOf<Table>, detail::ElementOf<Table>, Op>();
    Algorithms::combineByKey(block_, locate(table, key, active), key, value, op, active);
  }

 private:
  using Block = detail::BlockContext<static_cast<unsigned>(MaxThreads), sizeof(TempStorage)>;
  using Algorithms =
      detail::stl::conditional_t<Vote == Election::ballot, detail::BallotElection<Block>,
                                 detail::SingleWinnerElection<Block>>;

  template <class T, class Input, class Step>
  VOTIVE_DEVICE static void checkTypes() {
    namespace stl = detail::stl;
    static_assert(!stl::is_const_v<T> && !stl::is_volatile_v<T>,
                  "The target must be neither const nor volatile.");
    static_assert(stl::is_trivially_copyable_v<T> && stl::is_trivially_copyable_v<Input>,
                  "The target and the input must be trivially copyable, since they move between "
                  "threads. For other types, use critical.");
    detail::requireStep<stl::is_invocable_r_v<T, Step&, T&, const Input&>>();
  }

  template <class Table, class Key>
  VOTIVE_DEVICE static detail::ElementOf<Table>* locate(Table& table, Key key, bool active) {
    auto* element = active ? __builtin_addressof(detail::elementAt(table, key)) : nullptr;
    detail::shareWithBlock(element);
    return element;
  }

  /// What an inactive thread gets. Without `Fetch` no constructor runs: it may be a host function.
  template <bool Fetch, class T>
  VOTIVE_DEVICE static T idleResult() {
    if constexpr (Fetch) {
      return detail::emptyValue<T>();
    } else {
      return detail::zeroBytes<T>();
    }
  }

  template <bool Fetch, class T, class Input, class Step, class Active>
  VOTIVE_DEVICE T updateTarget(T& target, const Input& input, Step& step, Active active) const {
    checkTypes<T, Input, Step>();
    detail::shareWithBlock(__builtin_addressof(target));
    T before = idleResult<Fetch, T>();
    Algorithms::template update<Fetch>(block_, target, input, step, active, before);
    return before;
  }

  template <bool Fetch, class Table, class Key, class Input, class Step>
  VOTIVE_DEVICE auto updateElement(Table& table, Key key, const Input& input, Step& step,
                                   bool active) const {
    using T = detail::ElementOf<Table>;
    checkTypes<T, Input, Step>();
    T before = idleResult<Fetch, T>();
    Algorithms::template updateByKey<Fetch>(block_, locate(table, key, active), key, input, step,
                                            active, before);
    return before;
  }

  Block block_;
};

VOTIVE_END_NAMESPACE
