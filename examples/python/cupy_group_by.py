"""A CuPy RawKernel that keeps a struct for each key, checked against NumPy.

    python cupy_group_by.py

Needs cupy, numpy and votive.
"""

import sys
from typing import Any

import cupy as cp
import numpy as np
import votive
from numpy.typing import NDArray

KEYS = 200
THREADS = 256

SOURCE = r"""
#include <votive/atomic.cuh>
#include <votive/core.cuh>

// No hardware atomic updates these together.
struct Stats {
  long long sum;
  long long count;
  int peak;
  int peakIndex;  // of the first item with that value
};

struct Merge {
  __device__ Stats operator()(Stats a, Stats b) const {
    const bool takeB = b.peak > a.peak || (b.peak == a.peak && b.peakIndex < a.peakIndex);
    const Stats top = takeB ? b : a;
    return {a.sum + b.sum, a.count + b.count, top.peak, top.peakIndex};
  }
};

extern "C" __global__ void groupBy(const int* keys, const int* values, int count, Stats* table,
                                   votive::Mutex<>* locks) {
  using Atomics = votive::BlockAtomics<THREADS>;
  __shared__ Atomics::TempStorage scratch;
  __shared__ Stats ofBlock[KEYS];
  const Stats none{0, 0, -0x7fffffff - 1, 0x7fffffff};

  votive::blockFill(ofBlock, none);
  for (const auto [i, active] : votive::gridStride(count)) {
    const Stats item = active ? Stats{values[i], 1, values[i], static_cast<int>(i)} : none;
    Atomics(scratch).combineByKey(ofBlock, active ? keys[i] : 0, item, Merge{}, active);
  }

  const votive::Accumulator<Stats, Merge> ofGrid({table, KEYS}, Merge{}, none, {locks, KEYS});
  for (int key = threadIdx.x; key < KEYS; key += THREADS) ofGrid.add(key, ofBlock[key]);
}
"""

STATS = np.dtype([("sum", "i8"), ("count", "i8"), ("peak", "i4"), ("peakIndex", "i4")])


def empty_table() -> NDArray[Any]:
    return np.array([(0, 0, -(2**31), 2**31 - 1)] * KEYS, dtype=STATS)


def group_on_gpu(keys: NDArray[np.int32], values: NDArray[np.int32]) -> NDArray[Any]:
    options = ("-std=c++17", f"-I{votive.get_include()}", f"-DKEYS={KEYS}", f"-DTHREADS={THREADS}")
    kernel = cp.RawKernel(SOURCE, "groupBy", options=options)

    table = cp.asarray(empty_table().view(np.uint8))  # the structs travel as bytes
    locks = cp.zeros(KEYS, dtype=np.uint32)  # a Mutex is four bytes, and zero is unlocked
    arguments = (cp.asarray(keys), cp.asarray(values), np.int32(keys.size), table, locks)
    kernel((256,), (THREADS,), arguments)
    return np.asarray(table.get()).view(STATS)


def group_with_numpy(keys: NDArray[np.int32], values: NDArray[np.int32]) -> NDArray[Any]:
    table = empty_table()
    for key in np.unique(keys):
        indices = np.flatnonzero(keys == key)
        group = values[indices]
        table[key] = (group.sum(dtype=np.int64), group.size, group.max(), indices[group.argmax()])
    return table


def main() -> None:
    random = np.random.default_rng(1)
    count = 1_000_003
    keys = (KEYS * random.random(count) ** 3).astype(np.int32)  # a few keys get most items
    values = random.integers(-10_000, 10_000, count, dtype=np.int32)

    found = group_on_gpu(keys, values)
    expected = group_with_numpy(keys, values)
    wrong = np.flatnonzero(found != expected)
    if wrong.size != 0:
        key = wrong[0]
        sys.exit(f"{wrong.size} keys differ: key {key} has {found[key]}, not {expected[key]}")

    for key in (0, 1, KEYS - 1):
        total, items, peak, index = found[key].item()
        print(f"key {key:3}: {items:6} items, mean {total / items:7.2f}, peak {peak} at {index}")
    print(f"All {KEYS} structs equal NumPy's.")


if __name__ == "__main__":
    main()
