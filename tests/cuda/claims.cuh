// Assertions inside a kernel whose first parameter is `int* failedLine`.
#pragma once

#include "support/device_test.cuh"

namespace test {

/// Keeps the first line at which a kernel's claim is false.
__device__ inline void claim(bool holds, int line, int* failedLine) {
  if (!holds) atomicCAS(failedLine, 0, line);
}

#define CLAIM(...) claim(__VA_ARGS__, __LINE__, failedLine)

/// Makes the instruction do the work, not the compiler.
template <class T>
__device__ T hidden(T value) {
  const volatile T kept = value;
  return kept;
}

}  // namespace test
