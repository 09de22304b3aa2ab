#pragma once

#include <votive/runtime/any_stream.cuh>

VOTIVE_BEGIN_NAMESPACE

struct CombineOptions {
  cudaStream_t stream = nullptr;

  /// Gives the same bits on every run, also where `op` rounds. It sorts, and is slower.
  bool deterministic = false;

  /// A counter in device memory, to which the number of keys outside the table is added. Without
  /// one, such a key stops the kernel with a message.
  unsigned long long* rejected = nullptr;

  /// These options on another stream, which may also be a `cuda::stream_ref`.
  [[nodiscard]] CombineOptions on(AnyStream other) const {
    CombineOptions options = *this;
    options.stream = other.handle;
    return options;
  }
};

VOTIVE_END_NAMESPACE
