// A key as the words that a hash table stores, with its hash.
#pragma once

#include <votive/detail/hash/key_type.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Every bit of the result depends on every bit of `word`, so that patterns in the keys vanish.
VOTIVE_DEVICE unsigned long long mixBits(unsigned long long word) {
  word = (word ^ word >> 32) * 0x9e3779b97f4a7c15ULL;
  word = (word ^ word >> 32) * 0xbf58476d1ce4e5b9ULL;
  return word ^ word >> 32;
}

template <class Key>
class HashedKey {
  static_assert(checkKey<Key>());

 public:
  using Word =
      stl::conditional_t<sizeof(Key) <= 4 && !kHasKeyTraits<Key>, unsigned, unsigned long long>;
  static constexpr auto kWords = static_cast<unsigned>(ceilDiv(sizeof(Key), sizeof(Word)));

  struct Words {
    Word at[kWords];
  };

  /// Keys that come in the order of one table's slots would pile up in a smaller table with the
  /// same hash. So each size of table has its own `seed`.
  VOTIVE_DEVICE HashedKey(Key key, unsigned seed) : hash_(seed * 0x9e3779b97f4a7c15ULL) {
    if constexpr (kHasKeyTraits<Key>) {
      words_ = detail::bitCast<Words>(key);
      hash_ = detail::mixBits(hash_ + static_cast<unsigned long long>(KeyTraits<Key>::hash(key)));
    } else {
      detail::normaliseFloats(key);
      words_ = detail::bitCast<Words>(key);
      VOTIVE_UNROLL(kWords)
      for (const Word word : words_.at) hash_ = detail::mixBits(hash_ + word);
    }
  }

  VOTIVE_DEVICE const Words& words() const { return words_; }
  VOTIVE_DEVICE unsigned long long hash() const { return hash_; }

  /// Two independent hashes. The first places a key in a table, and the second in a cache.
  VOTIVE_DEVICE unsigned high() const { return static_cast<unsigned>(hash_ >> 32); }
  VOTIVE_DEVICE unsigned low() const { return static_cast<unsigned>(hash_); }

 private:
  Words words_;
  unsigned long long hash_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
