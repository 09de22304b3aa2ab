// Keys, totals and the serial reference that the tests of groupBy and GroupTable share.
#pragma once

#include <map>
#include <random>
#include <tuple>
#include <vector>
#include <votive/algorithm/group_by.cuh>
#include <votive/algorithm/group_table.cuh>

#include "support/device_test.cuh"

namespace grouping {

using Id = long long;

/// Three words, with few values in each, so that keys which share their first words meet.
struct Triple {
  Id a, b, c;

  bool operator<(const Triple& other) const {
    return std::tie(a, b, c) < std::tie(other.a, other.b, other.c);
  }
  bool operator==(const Triple& other) const { return !(*this < other) && !(other < *this); }
};

/// Has padding, and a member that its equality ignores.
struct Padded {
  char noise;
  Id id;

  bool operator<(const Padded& other) const { return id < other.id; }
  bool operator==(const Padded& other) const { return id == other.id; }
};

/// An opaque operation on a total that needs a lock.
struct Tally {
  unsigned sum, most, count;

  bool operator==(const Tally& other) const {
    return sum == other.sum && most == other.most && count == other.count;
  }
};

struct MergeTallies {
  __host__ __device__ Tally operator()(Tally a, Tally b) const {
    return {a.sum + b.sum, a.most > b.most ? a.most : b.most, a.count + b.count};
  }
};

/// Key number `n`. The small ones equal the numbers of slots, and the first has only zero bytes.
inline void makeKey(unsigned n, unsigned /*random*/, Id& key) {
  key = n % 3 == 0 ? n / 3 : n % 3 == 1 ? -Id{n} : Id{n} << 32;
}
inline void makeKey(unsigned n, unsigned /*random*/, Triple& key) {
  key = {n % 3, n / 3 % 5, n / 15};
}
inline void makeKey(unsigned n, unsigned random, Padded& key) {
  key = {static_cast<char>(random % 100 + 1), n};
}

/// With `seed` go uniform keys, skewed ones and sorted ones in turn.
template <class Key>
std::vector<Key> drawKeys(std::size_t count, unsigned groups, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Key> keys(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto draw = random() % groups;
    const auto n = seed % 3 == 0   ? draw
                   : seed % 3 == 1 ? draw >> (random() % 16)
                                   : i * groups / count;
    makeKey(static_cast<unsigned>(n), static_cast<unsigned>(random()), keys[i]);
  }
  return keys;
}

template <class Make>
auto drawValues(std::size_t count, Make make) {
  std::mt19937 random(7);
  std::vector<decltype(make(0U))> values(count);
  for (auto& value : values) value = make(static_cast<unsigned>(random()));
  return values;
}

inline Tally tallyOf(unsigned random) { return {random, random, 1}; }

/// Many groups add up to zero, which looks like no item at all.
inline Id smallOf(unsigned random) { return Id{random % 3} - 1; }

template <class Key, class T, class Op>
std::map<Key, T> serialGroups(const std::vector<Key>& keys, const std::vector<T>& values, Op op) {
  std::map<Key, T> groups;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto [place, isNew] = groups.try_emplace(keys[i], values[i]);
    if (!isNew) place->second = op(place->second, values[i]);
  }
  return groups;
}

template <class Key, class T>
::testing::AssertionResult areGroups(const votive::Groups<Key, T>& groups,
                                     const std::map<Key, T>& expected) {
  const auto keys = test::toHost(groups.keys);
  const auto totals = test::toHost(groups.totals);
  std::map<Key, T> found;
  for (std::size_t i = 0; i < keys.size(); ++i) found.emplace(keys[i], totals.at(i));
  if (keys.size() == expected.size() && found == expected) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << keys.size() << " groups with " << found.size()
                                       << " distinct keys differ from the " << expected.size();
}

}  // namespace grouping

/// A poor hash: eight keys share each value.
template <>
struct votive::KeyTraits<grouping::Padded> {
  __device__ static long long hash(const grouping::Padded& key) {
    if (key.noise == 0) __trap();  // no item has this key
    return key.id / 8;
  }
  __device__ static bool equal(const grouping::Padded& a, const grouping::Padded& b) {
    return a.id == b.id;
  }
};
