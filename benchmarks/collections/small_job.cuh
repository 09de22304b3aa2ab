#pragma once

#include "workloads.cuh"

namespace bench {

/// A chain of dependent instructions that takes a lone thread about a microsecond. Any load on the
/// GPU only lengthens it, and every instruction that the pool adds competes with it.
__host__ __device__ inline unsigned compute(unsigned x) {
  VOTIVE_UNROLL(12)
  for (int round = 0; round < 120; ++round) x = mix(x);
  return x;
}

}  // namespace bench
