// What main.cpp asks of both files.
#pragma once

#include <votive/atomic/mutex.cuh>
#include <votive/core/pitched_span.cuh>
#include <votive/core/span.cuh>

namespace test {

/// Needs a lock before sm_90, and none from then on.
struct alignas(16) Total {
  unsigned long long sum;
  unsigned count;
  unsigned architecture;  ///< of the code that merged it
};

struct Items {
  votive::Span<const unsigned> keys;
  votive::Span<const Total> values;
};

/// One file's calls.
struct Calls {
  unsigned architecture;
  void (*blockAtomics)(Items, votive::Span<Total> table);
  void (*accumulator)(Items, votive::Span<Total> table, votive::Span<votive::Mutex<>> locks);
  void (*combineByKey)(Items, votive::Span<Total> table);

  /// Each cell becomes the sum of its four neighbours and the architecture.
  void (*stencil)(votive::PitchedSpan<const unsigned, 2> in, votive::PitchedSpan<unsigned, 2> out);
};

enum class File { older, newer };

template <File>
Calls callsOf();

template <>
Calls callsOf<File::older>();

template <>
Calls callsOf<File::newer>();

}  // namespace test
