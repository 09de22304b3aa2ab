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

enum class Probe : unsigned char { same, other, empty, unwritten };

/// Scope::block means shared memory here, and Scope::device global memory.
template <class Key, Scope S>
class KeySlots {
  using Hashed = HashedKey<Key>;
  using Word = typename Hashed::Word;
  using Words = typename Hashed::Words;

  static constexpr bool kTagged = kHasKeyTraits<Key>;
  static constexpr unsigned kSlotWords = Hashed::kWords + (kTagged ? 1 : 0);

 public:
  static constexpr unsigned kSlotBytes = kSlotWords * sizeof(Word);

  VOTIVE_HOST_DEVICE KeySlots(void* memory, unsigned count)
      : words_(static_cast<Word*>(memory)), count_(count) {}

  VOTIVE_HOST_DEVICE unsigned count() const { return count_; }

  VOTIVE_DEVICE unsigned firstFor(const Hashed& key) const {
    return detail::slotOf(S == Scope::block ? key.low() : key.high(), count_);
  }
  VOTIVE_DEVICE unsigned after(unsigned slot) const { return slot + 1 == count_ ? 0 : slot + 1; }

  /// Never waits. If it `opens` an empty slot, it calls `onOpen(slot)`. Another key may still end
  /// up there.
  template <class OnOpen>
  VOTIVE_DEVICE Probe probe(unsigned slot, const Hashed& key, bool opens, OnOpen onOpen) const {
    if constexpr (kTagged) {
      return probeTag(slot, key, opens, onOpen);
    } else {
      return probeWords(slot, key, opens, onOpen);
    }
  }

  /// The key's slot, now if not before. kNoSlot if other keys have its first `reach`.
  template <class OnOpen>
  VOTIVE_DEVICE unsigned insert(const Hashed& key, unsigned reach, OnOpen onOpen) const {
    unsigned slot = firstFor(key);
    const auto step = [&] {
      const Probe found = this->probe(slot, key, true, onOpen);
      if (found == Probe::other) slot = --reach == 0 ? kNoSlot : after(slot);
      return found == Probe::same || reach == 0;
    };
    if constexpr (kTagged) {
      struct Here {};
      const auto group = CoalescedGroup::gather<Here>();
      for (bool done = false; group.any(!done);) done = done || step();
    } else {
      VOTIVE_UNROLL(1)
      while (!step()) {
      }
    }
    return slot;
  }

  /// The key's slot, if that is among its first `Reach` and the key is seen there already.
  template <unsigned Reach>
  VOTIVE_DEVICE unsigned lookUp(const Hashed& key) const {
    unsigned slot = firstFor(key);
    VOTIVE_UNROLL(Reach)
    for (unsigned tries = 0; tries < Reach; ++tries, slot = after(slot)) {
      if (holds(slot, key)) return slot;
    }
    return kNoSlot;
  }

  // The rest are for a time when nothing is being inserted.

  /// For a table that has an empty slot.
  VOTIVE_DEVICE unsigned find(const Hashed& key) const {
    for (unsigned slot = firstFor(key);; slot = after(slot)) {
      const Probe found = probe(slot, key, false, [](unsigned /*slot*/) {});
      if (found != Probe::other) return found == Probe::same ? slot : kNoSlot;
    }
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
  /// than a compare-and-swap.
  VOTIVE_DEVICE static Word peek(const Word* word) {
    return scoped::load<Order::relaxed, Scope::block>(word, InSpaceOf<S>{});
  }

  VOTIVE_DEVICE bool holds(unsigned slot, const Hashed& key) const {
    if constexpr (kTagged) {
      return probeTag(slot, key, false, [](unsigned /*slot*/) {}) == Probe::same;
    } else {
      bool same = true;
      VOTIVE_UNROLL(Hashed::kWords)
      for (unsigned i = 0; i < Hashed::kWords; ++i) {
        const Word seen = peek(wordsOf(slot) + i);
        same = same && seen != 0 && (seen ^ slot) == key.words().at[i];
      }
      return same;
    }
  }

  template <class OnOpen>
  VOTIVE_DEVICE Probe probeWords(unsigned slot, const Hashed& key, bool opens,
                                 OnOpen onOpen) const {
    VOTIVE_UNROLL(Hashed::kWords)
    for (const Word word : key.words().at) {
      if (word == slot) return Probe::other;
    }
    VOTIVE_UNROLL(Hashed::kWords)
    for (unsigned i = 0; i < Hashed::kWords; ++i) {
      Word* const place = wordsOf(slot) + i;
      const Word own = key.words().at[i] ^ slot;
      Word seen = peek(place);
      if (seen == 0) {
        if (i == 0 && !opens) return Probe::empty;
        seen = scoped::compareAndSwap<Order::relaxed, S>(place, 0, own, InSpaceOf<S>{});
        if (i == 0 && seen == 0) onOpen(slot);
      }
      if (seen != own && seen != 0) return Probe::other;
    }
    return Probe::same;
  }

  template <class OnOpen>
  VOTIVE_DEVICE Probe probeTag(unsigned slot, const Hashed& key, bool opens, OnOpen onOpen) const {
    constexpr Word kWritten = 2;
    const Word tag = key.hash() | kWritten | 1;
    Word* const words = wordsOf(slot);
    Word seen = scoped::load<Order::acquire, S>(words, InSpaceOf<S>{});
    if (seen == 0) {
      if (!opens) return Probe::empty;
      seen = scoped::compareAndSwap<Order::acquire, S>(words, 0, tag - kWritten, InSpaceOf<S>{});
    }
    if (seen == 0) {
      VOTIVE_UNROLL(Hashed::kWords)
      for (unsigned i = 0; i < Hashed::kWords; ++i) words[i + 1] = key.words().at[i];
      scoped::store<Order::release, S>(words, tag, InSpaceOf<S>{});
      onOpen(slot);
      return Probe::same;
    }
    if (seen != tag) return seen == tag - kWritten ? Probe::unwritten : Probe::other;
    const Key stored = keyAt(slot);
    const auto own = detail::bitCast<Key>(key.words());
    return KeyTraits<Key>::equal(stored, own) ? Probe::same : Probe::other;
  }

  Word* words_;
  unsigned count_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
