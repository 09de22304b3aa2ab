// How the soak checks. Threads note in registers what they put into a primitive, and take off what
// they find there in the end. Whatever is lost, repeated, torn or misplaced leaves a balance.
#pragma once

#include <votive/votive.cuh>

namespace soak {

using Count = unsigned long long;

template <class Word>
struct alignas(2 * sizeof(Word)) Tally {
  Word count;
  Word sum;
};

using Narrow = Tally<unsigned>;
using Wide = Tally<Count>;

struct Add {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return {a.count + b.count, a.sum + b.sum};
  }
};

struct Ledger {
  Count operations;
  Count balance;
  unsigned checksum;
};

/// What one launch does.
struct Round {
  int way;  ///< which of its calls the kernel makes
  unsigned seed;
  unsigned blocks;
  dim3 block;
  unsigned trips;
  unsigned keys;
  unsigned density;  ///< of active threads, in 256ths
  unsigned run;      ///< this many neighbours are active or idle together
  Ledger* ledger;
};

__device__ inline unsigned mix(unsigned x, unsigned salt = 0) {
  x += 0x9e3779b9U * (salt + 1);
  x = (x ^ (x >> 15)) * 0x2c1b3c6dU;
  x = (x ^ (x >> 12)) * 0x297a2d39U;
  return x ^ (x >> 15);
}

__device__ inline unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ inline unsigned rank() {
  return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
}

__device__ inline unsigned gridRank() { return (blockIdx.x * threads()) + rank(); }

/// What one thread does on one trip.
struct Item {
  unsigned value;
  unsigned key;
  unsigned otherKey;
  bool active;

  __device__ Item(const Round& round, unsigned trip)
      : value(mix(mix(round.seed, trip), gridRank())),
        key(mix(value, 1) % round.keys),
        otherKey(mix(value, 2) % round.keys),
        active(mix(mix(~round.seed, trip), gridRank() / round.run) % 256 < round.density) {}

  template <class T>
  __device__ T as() const {
    return {1, value};
  }
};

class Books {
 public:
  __device__ explicit Books(const Round& round) : ledger_(round.ledger) {}

  /// Comes last.
  __device__ void close() const {
    atomicAdd(&ledger_->operations, own_.operations);
    atomicAdd(&ledger_->balance, own_.balance);
    atomicAdd(&ledger_->checksum, own_.checksum);
  }

  /// An operation added `value` under `key`.
  __device__ void put(unsigned value, unsigned key = 0) { note(1, 1, value * weight(key)); }

  /// An operation removed `value` again.
  __device__ void take(unsigned value) { note(1, -1, 0 - (value * weight(0))); }

  /// An operation moved the item's value from its other key to its key.
  __device__ void transfer(const Item& item) {
    note(1, 1, item.value * (weight(item.key) - weight(item.otherKey)));
  }

  /// An operation returned what it found. The n on one cell find the counts 0 to n - 1.
  template <class T>
  __device__ void fetched(T before) {
    note(0, 0, static_cast<unsigned>(before.count));
  }

  /// The library will add one to the ledger's balance itself.
  __device__ void expectRejection() { note(0, -1, 0); }

  /// Takes off every `step`th cell of the table from `first` on, and closes.
  template <class T>
  __device__ void audit(votive::Span<T> table, unsigned first, unsigned step, bool allFetched) {
    for (unsigned key = first; key < table.size(); key += step) {
      const Count count = table[key].count;
      const Count counts = allFetched ? count * (count - 1) / 2 : 0;
      note(0, -static_cast<long long>(count),
           0 - static_cast<unsigned>((static_cast<Count>(table[key].sum) * weight(key)) + counts));
    }
    close();
  }

 private:
  __device__ static unsigned weight(unsigned key) { return mix(key) | 1U; }

  __device__ void note(Count operations, long long balance, unsigned checksum) {
    own_.operations += operations;
    own_.balance += static_cast<Count>(balance);
    own_.checksum += checksum;
  }

  Ledger* ledger_;
  Ledger own_{};
};

/// The body of a section. The simulator switches threads between its load and its store.
template <class T>
__device__ T addTo(T& cell, T amount) {
  const T before = cell;
  if constexpr (votive::kSimulated) __threadfence_block();
  cell = Add()(before, amount);
  return before;
}

template <class T>
__device__ void transfer(votive::Span<T> table, const Item& item) {
  addTo(table[item.key], item.as<T>());
  table[item.otherKey].sum -= item.value;
}

}  // namespace soak
