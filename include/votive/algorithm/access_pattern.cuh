#pragma once

#include <cstddef>
#include <votive/runtime/access_type.cuh>

VOTIVE_BEGIN_NAMESPACE

/// One round of a program's work on an array: the CPU writes it, kernels pass over it, and the CPU
/// reads it.
struct AccessPattern {
  std::size_t bytes = std::size_t{16} << 20;

  /// With `write` the CPU does not read and kernels only do; with `read` it does not write.
  AccessType host = AccessType::readWrite;

  int devicePasses = 1;

  /// Kernels touch one word in this many.
  std::size_t stride = 1;
};

VOTIVE_END_NAMESPACE
