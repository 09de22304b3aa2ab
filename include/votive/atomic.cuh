// Mutual exclusion: BlockAtomics, Mutex, AtomicRef, LockedRef and the accumulators.
#pragma once

#include <votive/atomic/accumulator.cuh>
#include <votive/atomic/atomic_ref.cuh>
#include <votive/atomic/block_accumulator.cuh>
#include <votive/atomic/block_atomics.cuh>
#include <votive/atomic/group_view.cuh>
#include <votive/atomic/key_traits.cuh>
#include <votive/atomic/locked_ref.cuh>
#include <votive/atomic/mutex.cuh>
#include <votive/atomic/operations.cuh>
#include <votive/atomic/reproducible_sums.cuh>
#include <votive/atomic/scatter_view.cuh>
#include <votive/atomic/struct_of_arrays.cuh>
#include <votive/atomic/warp_combine.cuh>
