// What the benchmarks update, and with which inputs. Inputs are small integers, so that every order
// gives the same exact result and the CPU can check it.
#pragma once

#include <cmath>
#include <votive/config.cuh>

namespace bench {

VOTIVE_HOST_DEVICE unsigned mix(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// A running sum. Its steps take the number to add, as the hardware's atomics do.
template <class T>
struct Sum {
  using State = T;

  VOTIVE_HOST_DEVICE static T lift(unsigned x) { return static_cast<T>(x); }
  VOTIVE_HOST_DEVICE static T input(unsigned x) { return lift(x); }
  VOTIVE_HOST_DEVICE static T merge(T a, T b) { return a + b; }
  VOTIVE_HOST_DEVICE static T step(T state, T x) { return state + x; }
  VOTIVE_HOST_DEVICE static unsigned digest(T state) { return static_cast<unsigned>(state); }
};

/// A float whose steps take an integer, and convert it themselves.
struct SumOfIntegers : Sum<float> {
  VOTIVE_HOST_DEVICE static unsigned input(unsigned x) { return x; }
  VOTIVE_HOST_DEVICE static float step(float state, unsigned x) { return state + lift(x); }
};

/// 32 bytes of statistics. Its steps take the sample.
struct Stats {
  struct alignas(16) State {
    double sum, squares;
    float low, high;
    unsigned count, unused;
  };

  VOTIVE_HOST_DEVICE static State lift(unsigned x) {
    const auto wide = static_cast<double>(x);
    return {wide, wide * wide, static_cast<float>(x), static_cast<float>(x), 1, 0};
  }

  VOTIVE_HOST_DEVICE static unsigned input(unsigned x) { return x; }

  VOTIVE_HOST_DEVICE static State merge(State a, State b) {
    return {a.sum + b.sum,         a.squares + b.squares, fminf(a.low, b.low),
            fmaxf(a.high, b.high), a.count + b.count,     0};
  }

  VOTIVE_HOST_DEVICE static State step(State state, unsigned x) { return merge(state, lift(x)); }

  VOTIVE_HOST_DEVICE static unsigned digest(State state) {
    unsigned hash = mix(static_cast<unsigned>(state.sum)) + static_cast<unsigned>(state.squares);
    hash = mix(hash) + static_cast<unsigned>(state.low + (8 * state.high));
    return mix(hash) + state.count;
  }
};

/// 16 bytes: a sum and a count.
struct Mean {
  struct alignas(16) State {
    double sum;
    unsigned long long count;
  };

  VOTIVE_HOST_DEVICE static State lift(unsigned x) { return {static_cast<double>(x), 1}; }
  VOTIVE_HOST_DEVICE static State merge(State a, State b) {
    return {a.sum + b.sum, a.count + b.count};
  }

  VOTIVE_HOST_DEVICE static unsigned digest(State state) {
    return mix(static_cast<unsigned>(state.sum)) + static_cast<unsigned>(state.count);
  }
};

}  // namespace bench
