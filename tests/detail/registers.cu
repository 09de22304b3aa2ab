// Unless it is bounded, this kernel takes more than the 128 registers that 512 threads can each
// have.
#include <votive/detail/combine_by_key/binned.cuh>

struct Row {
  unsigned char cells[63];
};

struct Max {
  __device__ Row operator()(Row a, Row b) const {
    for (int i = 0; i < 63; ++i) a.cells[i] = a.cells[i] > b.cells[i] ? a.cells[i] : b.cells[i];
    return a;
  }
};

auto* kernel = votive::detail::commitContinued<Row, Max>;
