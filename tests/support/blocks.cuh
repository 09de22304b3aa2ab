// Block shapes and sets of active threads for the property tests.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "support/atomics.cuh"

namespace test {

inline unsigned volume(dim3 block) { return block.x * block.y * block.z; }

inline std::string describe(dim3 block) {
  return "block " + std::to_string(block.x) + " x " + std::to_string(block.y) + " x " +
         std::to_string(block.z);
}

/// Awkward shapes of up to `most` threads, and the largest. Under ThreadSanitizer, the cost of a
/// barrier grows with the square of their number.
inline std::vector<dim3> blockShapes(unsigned most) {
  if (kFindsRaces) most = std::min(most, 96U);
  const dim3 awkward[] = {{1},       {2},       {31},     {32},  {33},
                          {4, 4, 4}, {7, 5, 3}, {1, 129}, {256}, {19, 27}};
  std::vector<dim3> shapes;
  for (const dim3 shape : awkward) {
    if (volume(shape) < most) shapes.push_back(shape);
  }
  shapes.emplace_back(most);
  return shapes;
}

enum class Activity : unsigned char {
  all,
  none,
  half,
  few,
  allButOne,
  lastOnly,
  someWarps,
  prefix
};
constexpr unsigned kActivities = 8;

__host__ __device__ inline bool isActive(Activity activity, unsigned rank, unsigned threads,
                                         unsigned seed) {
  switch (activity) {
    case Activity::all:
      return true;
    case Activity::half:
      return scramble(rank + (seed << 10)) % 2 == 0;
    case Activity::few:
      return scramble(rank + (seed << 10)) % 20 == 0;
    case Activity::allButOne:
      return rank != scramble(seed) % threads;
    case Activity::lastOnly:
      return rank + 1 == threads;
    case Activity::someWarps:
      return scramble((rank / 32) + (seed << 10)) % 2 == 0;
    case Activity::prefix:
      return rank <= scramble(seed) % threads;
    case Activity::none:
      break;
  }
  return false;
}

}  // namespace test
