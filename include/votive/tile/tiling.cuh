// A Tiling, and whether the model can count it.
#pragma once

#include <votive/detail/tile/tiling_checks.cuh>
#include <votive/tile/geometry.cuh>
#include <votive/tile/traffic.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What is wrong with a tiling, if anything. A word has 1, 2, 4, 8 or 16 bytes. Rows, strides,
/// pitches and the offset must be whole words, and no stride may exceed the window. A block has at
/// most 1024 threads, a window 2^18 words, and a tiling 2^54.
VOTIVE_HOST_DEVICE constexpr Fault faultOf(const Tiling& tiling) {
  detail::Inquire inquire;
  detail::checkTiling(tiling, inquire);
  return inquire.fault;
}

VOTIVE_END_NAMESPACE
