// Encoded totals in shared memory, as the slots of a BlockCache. Each word of a value has a plane
// of its own, so that random slots fall into random banks.
//
// An exact sum keeps only a window of its digits here. Each place in the window goes to the first
// digit that asks for it, and other digits go straight to the table.
#pragma once

#include <votive/detail/accumulate/cache_shape.cuh>
#include <votive/detail/accumulate/running_total.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, class Op, class Runs = RunsOf<T, Op>>
class SharedWords;

template <class T, class Op, class... Runs>
class SharedWords<T, Op, RunList<Runs...>> {
  using All = RunList<Runs...>;

  static constexpr unsigned kWidestWindow = 8;

  template <class AnyRun>
  VOTIVE_HOST_DEVICE static constexpr unsigned windowFor(unsigned ofItems) {
    if constexpr (AnyRun::kExact) {
      return detail::minOf(detail::ceilPowerOfTwo(LongFormat<typename AnyRun::Number>::kItemDigits),
                           sizeof(typename AnyRun::Number) == 8 ? 2 * ofItems : ofItems);
    } else {
      return 1;
    }
  }

  VOTIVE_HOST_DEVICE static constexpr unsigned widestOf(unsigned ofItems) {
    unsigned window = 1;
    ((window = detail::maxOf(window, windowFor<Runs>(ofItems))), ...);
    return minOf(window, kWidestWindow);
  }

  template <class AnyRun>
  VOTIVE_HOST_DEVICE static constexpr unsigned numberBytes(unsigned window) {
    return AnyRun::kExact ? window * 8 : sizeof(WordOf<AnyRun>);
  }

 public:
  using Item = Encoded<All>;

  /// Two digits hold any floats within 32 binades of each other, and four any doubles within 96.
  static constexpr unsigned kLeastWindow = widestOf(2);
  static constexpr unsigned kMostWindow = widestOf(kWidestWindow);
  static constexpr unsigned kMostCopies = 128;

  /// The slots are a multiple of this, which aligns every plane.
  static constexpr unsigned kGranule = 4;
  static constexpr std::size_t kAlignment = kVectorBytes;

  /// For each run, the digits that own the places of its window, plus one.
  static constexpr unsigned kHeaderBytes =
      All::kAnyExact ? sizeof...(Runs) * kWidestWindow * sizeof(unsigned) : 0;

  VOTIVE_HOST_DEVICE static constexpr unsigned slotBytes(unsigned window) {
    return static_cast<unsigned>((0 + ... + (Runs::kCount * numberBytes<Runs>(window))));
  }

  VOTIVE_DEVICE SharedWords(char* memory, const CacheShape& shape)
      : memory_(memory), count_(shape.count), window_(shape.window) {}

  /// The threads of the block share the work.
  template <class Table>
  VOTIVE_DEVICE void reset(const Table& /*table*/) const {
    const auto vectors =
        static_cast<unsigned>((kHeaderBytes + (count_ * slotBytes(window_))) / kVectorBytes);
    for (unsigned i = threadRank(); i < vectors; i += blockThreads())
      reinterpret_cast<Bits<kVectorBytes>*>(memory_)[i] = {};
  }

  /// `slot` stands for element `index` of `table`.
  template <class Table>
  VOTIVE_DEVICE void merge(unsigned slot, const Item& item, const Table& table,
                           std::size_t index) const {
    forEachNumber([&](auto run, unsigned i, auto* plane) {
      this->mergeNumber(run, plane + slot, item.of(run)[i], Owner<Table>{table, index, i});
    });
  }

  /// Moves the `copies` slots from `first` on, which this thread has to itself, to the table.
  template <class Table>
  VOTIVE_DEVICE void drain(unsigned first, unsigned copies, const Table& table,
                           std::size_t index) const {
    Item item{};
    bool any = false;
    forEachNumber([&](auto run, unsigned i, auto* plane) {
      if constexpr (decltype(run)::kExact) {
        this->drainDigits(run, plane + first, copies, Owner<Table>{table, index, i});
      } else {
        RunningTotalOf<decltype(run)> total;
        for (unsigned copy = 0; copy < copies; ++copy) total.add(take(plane + first, copy, copies));
        item.of(run)[i] = total.word();
        any = any || !detail::isZeroBytes(item.of(run)[i]);
      }
    });
    if (any) table.merge(index, item);
  }

 private:
  /// The number in the table that a word here stands for.
  template <class Table>
  struct Owner {
    const Table& table;
    std::size_t index;
    unsigned number;

    template <class AnyRun>
    VOTIVE_DEVICE auto digits(AnyRun run) const {
      return table.digits(run, index, number);
    }
  };

  /// One exact sum, as LongFormat::add takes it.
  template <class AnyRun, class Table>
  struct Digits {
    const SharedWords& words;
    long long* first;
    Owner<Table> owner;

    VOTIVE_DEVICE void addDigit(unsigned digit, long long amount) const {
      const unsigned place = digit & (words.window_ - 1);
      if (detail::claimTag(words.tags(AnyRun{}) + place, digit + 1)) {
        const auto [before, after] =
            addInHalves(first + (place * words.count_), static_cast<unsigned long long>(amount));
        amount = LongFormat<typename AnyRun::Number>::carryOf(before, after, amount);
        if (amount == 0) return;
        ++digit;
      }
      owner.digits(AnyRun{}).addDigit(digit, amount);
    }

    VOTIVE_DEVICE void addSpecials(unsigned specials) const {
      owner.digits(AnyRun{}).addSpecials(specials);
    }
  };

  template <class AnyRun, class Word, class Table>
  VOTIVE_DEVICE void mergeNumber(AnyRun /*run*/, Word* target, const WordOf<AnyRun>& word,
                                 [[maybe_unused]] const Owner<Table>& owner) const {
    if constexpr (AnyRun::kExact) {
      LongFormat<typename AnyRun::Number>::add(Digits<AnyRun, Table>{*this, target, owner}, word);
    } else if constexpr (AnyRun::kFixed) {
      constexpr int kLimit = kFixedLimit >> 32;
      const int high = detail::addInHalves(target, static_cast<unsigned long long>(word)).high;
      if (!detail::inFixedRange(word) || high < -kLimit || high >= kLimit)
        owner.table.reportOutOfRange();
    } else {
      detail::mergeWord<MergeOf<AnyRun>, Scope::block>(target, word);
    }
  }

  /// Empties one of `copies` adjacent words. Each lane starts in another bank.
  template <class Word>
  VOTIVE_DEVICE static Word take(Word* first, unsigned copy, unsigned copies) {
    Word& word = first[(copy + threadRank()) & (copies - 1)];
    const Word taken = word;
    word = {};
    return taken;
  }

  template <class AnyRun, class Table>
  VOTIVE_DEVICE void drainDigits(AnyRun run, long long* first, unsigned copies,
                                 const Owner<Table>& owner) const {
    for (unsigned place = 0; place < window_; ++place) {
      const unsigned above = tags(run)[place];
      long long sum = 0;
      long long carry = 0;
      for (unsigned copy = 0; above != 0 && copy < copies; ++copy) {
        const long long amount = take(first + (place * count_), copy, copies);
        carry +=
            LongFormat<typename AnyRun::Number>::carryOf(sum, wrappingSum(sum, amount), amount);
        sum = wrappingSum(sum, amount);
      }
      if (sum != 0) owner.digits(run).addDigit(above - 1, sum);
      if (carry != 0) owner.digits(run).addDigit(above, carry);
    }
  }

  template <class AnyRun>
  VOTIVE_DEVICE unsigned* tags(AnyRun /*run*/) const {
    return reinterpret_cast<unsigned*>(memory_) + (AnyRun::kIndex * kWidestWindow);
  }

  /// Calls `visit(run, i, plane)` for number `i` of each run.
  template <class Visit>
  VOTIVE_DEVICE void forEachNumber(const Visit& visit) const {
    unsigned offset = kHeaderBytes;
    detail::forEachRunOf<All>([&](auto run) {
      using AnyRun = decltype(run);
      using Word = stl::conditional_t<AnyRun::kExact, long long, WordOf<AnyRun>>;
      VOTIVE_UNROLL(32)
      for (unsigned i = 0; i < AnyRun::kCount; ++i) {
        visit(run, i, reinterpret_cast<Word*>(memory_ + offset));
        offset += count_ * numberBytes<AnyRun>(window_);
      }
    });
  }

  char* memory_;
  unsigned count_;
  unsigned window_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
