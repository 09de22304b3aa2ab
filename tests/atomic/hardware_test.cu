// Final values against the hardware's atomics and, on a GPU, CUB's block reduction.
#include <vector>

#include "support/atomics.cuh"
#include "support/blocks.cuh"

#if !defined(VOTIVE_SIMULATOR)
#include <cub/block/block_reduce.cuh>
#endif

namespace test {
namespace {

using Hardware = DeviceTest;

enum Operation : unsigned char { kAdd, kMin, kMax, kAnd, kOr, kXor, kOperations };

template <class T>
struct Apply {
  Operation operation;

  __device__ T operator()(T a, T b) const {
    const T results[] = {static_cast<T>(a + b), a < b ? a : b, a < b ? b : a, a & b, a | b, a ^ b};
    return results[operation];
  }

  __device__ void atomically(T* target, T x) const {
    if (operation == kAdd) atomicAdd(target, x);
    if (operation == kMin) atomicMin(target, x);
    if (operation == kMax) atomicMax(target, x);
    if (operation == kAnd) atomicAnd(target, x);
    if (operation == kOr) atomicOr(target, x);
    if (operation == kXor) atomicXor(target, x);
  }

  /// So that neither and nor or saturates, few threads clear or set a bit.
  __device__ T operand() const {
    const unsigned random = scramble(rank() + 1);
    const auto rareBit = static_cast<T>(random % 64 == 0 ? 1U << (random >> 8) % 31 : 0);
    if (operation == kAnd) return ~rareBit;
    return operation == kOr ? rareBit : static_cast<T>(static_cast<int>(random) / 2048);
  }

  __device__ T start() const { return operation == kAnd ? ~T{0} : T{4}; }
};

/// Row 0 is the hardware's, and the others come from Votive's calls.
constexpr unsigned kKeys = 5;
constexpr unsigned kRows = 4;
constexpr unsigned kColumns = kKeys + 1;  // the last is for the calls without a key

template <class T>
__global__ void applyAllWays(T* results) {
  const auto atomics = makeAtomics<Ballot::Atomics>();
  const Apply<T> op{static_cast<Operation>(blockIdx.x)};
  __shared__ T cells[kRows][kColumns];
  votive::blockFill(cells, op.start());
  const T x = op.operand();
  const unsigned key = scramble(rank()) % kKeys;

  op.atomically(&cells[0][key], x);
  op.atomically(&cells[0][kKeys], x);
  atomics.criticalByKey(key, [&] { cells[1][key] = op(cells[1][key], x); });
  atomics.critical([&] { cells[1][kKeys] = op(cells[1][kKeys], x); });
  atomics.updateByKey(cells[2], key, x, op);
  atomics.update(cells[2][kKeys], x, op);
  atomics.combineByKey(cells[3], key, x, op);
  atomics.combine(cells[3][kKeys], x, op);

  for (unsigned i = rank(); i < kRows * kColumns; i += threads()) {
    results[(blockIdx.x * kRows * kColumns) + i] = cells[i / kColumns][i % kColumns];
  }
}

template <class T>
void expectAgreement() {
  for (const dim3 block : {dim3(3), dim3(9, 11), dim3(500)}) {
    const auto cells =
        resultsOf(kOperations * kRows * kColumns, {kOperations, block}, applyAllWays<T>);
    for (unsigned i = 0; i < cells.size(); ++i) {
      const unsigned operation = i / (kRows * kColumns);
      EXPECT_EQ(cells[i], cells[(operation * kRows * kColumns) + (i % kColumns)])
          << describe(block) << ", operation " << operation << ", row " << i / kColumns % kRows;
    }
  }
}

TEST_F(Hardware, AgreesOnInt) { expectAgreement<int>(); }
TEST_F(Hardware, AgreesOnUnsignedLongLong) { expectAgreement<unsigned long long>(); }

#if !defined(VOTIVE_SIMULATOR)

using Reduce = cub::BlockReduce<int, 10, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 6, 3>;

__global__ void reduceBothWays(int* results) {
  using Atomics = votive::BlockAtomics<180>;
  __shared__ union {
    Atomics::TempStorage atomics;
    Reduce::TempStorage reduce;
  } scratch;
  const Apply<int> op{static_cast<Operation>(blockIdx.x)};
  int* mine = results + (2 * blockIdx.x);

  if (rank() == 0) mine[0] = op.start();
  Atomics(scratch.atomics).combine(mine[0], op.operand(), op);
  const int total = Reduce(scratch.reduce).Reduce(op.operand(), op);
  if (rank() == 0) mine[1] = op(op.start(), total);
}

TEST_F(Hardware, AgreesWithCubOnSharedScratch) {
  const auto results = resultsOf(2 * kOperations, {kOperations, {10, 6, 3}}, reduceBothWays);
  for (unsigned i = 0; i < results.size(); i += 2) EXPECT_EQ(results[i], results[i + 1]) << i / 2;
}

#endif

}  // namespace
}  // namespace test
