#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "support/device_test.cuh"

namespace test {

using Ints = std::vector<int>;
using Grid = votive::PitchedSpan<int, 2>;

struct Plus {
  __device__ int operator()(int a, int b) const { return a + b; }
};

struct AddLeft {
  template <class Window>
  __device__ int operator()(Window at) const {
    return at(0) + at(-1);
  }
};

/// The message of the std::invalid_argument that `work` throws.
template <class Work>
std::string refusalOf(Work work) {
  try {
    work();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "no refusal";
}

}  // namespace test
