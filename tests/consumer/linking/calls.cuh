// What calls.cu offers, once for each default stream.
#pragma once

#include <votive/memory.cuh>

struct Calls {
  using Array = votive::DeviceArray<int>;

  /// The rows of `shift`. An array has kSide * kSide elements.
  static constexpr int kSide = 512;

  /// These three only put work on the default stream.
  void (*fillSlowly)(const Array& out, int value);
  void (*shift)(const Array& in, const Array& out);
  void (*addByValue)(const Array& in, votive::Span<int> table, bool deterministic);

  /// Fills a new array with `value`, and reads its last element with no wait in between.
  int (*readBack)(int value);
};

extern "C" const Calls* legacyCalls();
extern "C" const Calls* perThreadCalls();
