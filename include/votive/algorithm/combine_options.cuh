#pragma once

#include <votive/runtime/any_stream.cuh>

VOTIVE_BEGIN_NAMESPACE

struct CombineOptions {
  cudaStream_t stream = nullptr;

  /// Gives the same bits on every run, also where `op` rounds. Sum then adds as ExactSum does. A
  /// functor of your own takes a sort, which is slower.
  bool deterministic = false;

  /// A counter in device memory, to which the number of keys outside the table is added. Without
  /// one, such a key stops the kernel with a message.
  unsigned long long* rejected = nullptr;

  /// The most shared memory that a block may take, to leave room for other kernels. It counts as at
  /// least 48 KiB, and by default only the device limits it.
  std::size_t sharedBytes = ~std::size_t{0};

  /// These options on another stream, which may also be a `cuda::stream_ref`.
  [[nodiscard]] CombineOptions on(AnyStream other) const {
    CombineOptions options = *this;
    options.stream = other.handle;
    return options;
  }
};

VOTIVE_END_NAMESPACE
