// The keys of a hash table with open addressing and linear probing. Zero bytes mean empty, and a
// slot keeps its key for good.
//
// No value is a sentinel. A slot stores each word of its key xor its own number, and a key passes
// over the few slots where that would give zero.
//
// Nobody waits for a key of several words. Each word is taken by a compare-and-swap of its own, by
// a thread that agrees with all words before it. Whoever takes a word goes on to the next, so a
// slot ends with the whole key of one of them, and the others move on.
//
// The user's equality needs a whole key, so there a slot starts with a tag: the hash, and whether
// the key has been written. Only threads with that hash wait for it.
#pragma once

#include <votive/detail/accumulate/hardware_merge.cuh>
#include <votive/detail/core/keys.cuh>
#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/hash/hashed_key.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr unsigned kNoSlot = ~0U;

/// How a search has ended.
enum class Found {  // NOLINT(performance-enum-size): a byte costs instructions
  key,
  emptySlot,
  unwritten,  ///< a key with this hash, which is still being written
  others,     ///< in all slots within reach
};

struct Search {
  unsigned slot;
  unsigned reach;  ///< the slots that it may still try
};

/// Scope::block means shared memory here, and Scope::device global memory.
template <class Key, Scope S>
class KeySlots {
  using Hashed = HashedKey<Key>;
  using Word = typename Hashed::Word;
  using Words = typename Hashed::Words;

  static constexpr bool kTagged = kHasKeyTraits<Key>;
  static constexpr Word kWritten = 2;  // a bit of the tag
  static constexpr unsigned kSlotWords = Hashed::kWords + (kTagged ? 1 : 0);

 public:
  static constexpr unsigned kSlotBytes = kSlotWords * sizeof(Word);

  VOTIVE_HOST_DEVICE KeySlots(void* memory, unsigned count)
      : words_(static_cast<Word*>(memory)), count_(count) {}

  VOTIVE_HOST_DEVICE unsigned count() const { return count_; }

  VOTIVE_DEVICE Search begin(const Hashed& key, unsigned reach = ~0U) const {
    return {detail::slotOf(S == Scope::block ? key.low() : key.high(), count_), reach};
  }

  /// Goes on until it has something to tell, and never waits. While `*opened` is false, it may open
  /// an empty slot, and then sets that. Another key can still end up there.
  VOTIVE_DEVICE Found resume(Search& search, const Hashed& key, bool* opened = nullptr) const {
    while (true) {
      Word head = 0;
      VOTIVE_UNROLL(1)
      while (isOthers(head = peekHead(search.slot), search.slot, key)) {
        if (!advance(search)) return Found::others;
      }
      const Found found = match(head, search.slot, key, opened);
      if (found != Found::others || !advance(search)) return found;
    }
  }

  /// The key's slot, now if not before. kNoSlot if other keys have its first `reach`.
  VOTIVE_DEVICE unsigned insert(const Hashed& key, unsigned reach) const {
    struct Here {};
    const auto group = CoalescedGroup::gather<Here>();
    Search search = begin(key, reach);
    // The vote also keeps the lanes that are done first from running on alone.
    bool searching = true;
    do {
      bool opened = false;
      const Found found = searching ? resume(search, key, &opened) : Found::key;
      if (found == Found::others) search.slot = kNoSlot;
      searching = found == Found::emptySlot || found == Found::unwritten;
    } while (group.any(searching));
    return search.slot;
  }

  /// A quick look at the key's first `Reach` slots, which may miss a key that is just coming in.
  template <unsigned Reach>
  VOTIVE_DEVICE Found lookUp(const Hashed& key, unsigned& slot) const {
    Search search = begin(key);
    Found otherwise = Found::others;
    VOTIVE_UNROLL(Reach)
    for (unsigned tries = 0; tries < Reach; ++tries) {
      slot = search.slot;
      const Word head = peekHead(slot);
      if (holds(head, slot, key)) return Found::key;
      if (head == 0) otherwise = Found::emptySlot;
      advance(search);
    }
    return otherwise;
  }

  // The rest are for a time when nothing is being inserted.

  /// For a table that has an empty slot.
  VOTIVE_DEVICE unsigned find(const Hashed& key) const {
    Search search = begin(key);
    return resume(search, key) == Found::key ? search.slot : kNoSlot;
  }

  VOTIVE_DEVICE bool isTaken(unsigned slot) const { return *wordsOf(slot) != 0; }

  /// This one is also safe for a slot that the thread has found its key in.
  VOTIVE_DEVICE Key keyAt(unsigned slot) const {
    Words words{};
    VOTIVE_UNROLL(Hashed::kWords)
    for (unsigned i = 0; i < Hashed::kWords; ++i)
      words.at[i] = kTagged ? wordsOf(slot)[i + 1] : peek(wordsOf(slot) + i) ^ slot;
    return detail::bitCast<Key>(words);
  }

 private:
  VOTIVE_DEVICE Word* wordsOf(unsigned slot) const {
    return words_ + (std::size_t{slot} * kSlotWords);
  }

  /// At block scope the word may come from L1. It changes only once, so an old zero costs no more
  /// than a second look.
  VOTIVE_DEVICE static Word peek(const Word* word) {
    return scoped::load<Order::relaxed, Scope::block>(word, InSpaceOf<S>{});
  }

  VOTIVE_DEVICE Word peekHead(unsigned slot) const {
    return kTagged ? scoped::load<Order::acquire, S>(wordsOf(slot), InSpaceOf<S>{})
                   : peek(wordsOf(slot));
  }

  VOTIVE_DEVICE bool advance(Search& search) const {
    search.slot = search.slot + 1 == count_ ? 0 : search.slot + 1;
    return --search.reach != 0;
  }

  /// The first word of a slot that has the key.
  VOTIVE_DEVICE static Word headOf(const Hashed& key, unsigned slot) {
    return kTagged ? static_cast<Word>(key.hash()) | kWritten | 1 : key.words().at[0] ^ slot;
  }

  VOTIVE_DEVICE static bool isOthers(Word head, unsigned slot, const Hashed& key) {
    return head != 0 && (kTagged ? head | kWritten : head) != headOf(key, slot);
  }

  VOTIVE_DEVICE bool holds(Word head, unsigned slot, const Hashed& key) const {
    bool same = head != 0 && head == headOf(key, slot);
    if constexpr (kTagged) {
      if (!same) return false;
      const Key stored = keyAt(slot);
      const auto own = detail::bitCast<Key>(key.words());
      return KeyTraits<Key>::equal(stored, own);
    } else {
      VOTIVE_UNROLL(Hashed::kWords)
      for (unsigned i = 1; i < Hashed::kWords; ++i) {
        const Word own = key.words().at[i] ^ slot;
        same = same && own != 0 && peek(wordsOf(slot) + i) == own;
      }
      return same;
    }
  }

  /// For a slot whose `head` was empty, or agreed with the key.
  VOTIVE_DEVICE Found match(Word head, unsigned slot, const Hashed& key, bool* opened) const {
    Word* const words = wordsOf(slot);
    VOTIVE_UNROLL(Hashed::kWords)
    for (const Word word : key.words().at) {
      if (!kTagged && word == slot) return Found::others;
    }

    if (head == 0) {
      constexpr Order kOrder = kTagged ? Order::acquire : Order::relaxed;
      const bool opens = opened != nullptr && !*opened;
      const Word own = headOf(key, slot) - (kTagged ? kWritten : 0);
      head = opens ? scoped::compareAndSwap<kOrder, S>(words, 0, own, InSpaceOf<S>{})
                   : scoped::load<kOrder, S>(words, InSpaceOf<S>{});
      if (isOthers(head, slot, key)) return Found::others;
      if (head == 0 && !opens) return Found::emptySlot;
      if (head == 0) *opened = true;
    }

    if constexpr (kTagged) {
      if (head != 0) {
        if ((head & kWritten) == 0) return Found::unwritten;
        return holds(head, slot, key) ? Found::key : Found::others;
      }
      VOTIVE_UNROLL(Hashed::kWords)
      for (unsigned i = 0; i < Hashed::kWords; ++i) words[i + 1] = key.words().at[i];
      scoped::store<Order::release, S>(words, headOf(key, slot), InSpaceOf<S>{});
    } else {
      VOTIVE_UNROLL(Hashed::kWords)
      for (unsigned i = 1; i < Hashed::kWords; ++i) {
        const Word own = key.words().at[i] ^ slot;
        Word seen = peek(words + i);
        if (seen == 0)
          seen = scoped::compareAndSwap<Order::relaxed, S>(words + i, 0, own, InSpaceOf<S>{});
        if (seen != own && seen != 0) return Found::others;
      }
    }
    return Found::key;
  }

  Word* words_;
  unsigned count_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
