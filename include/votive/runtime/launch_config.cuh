#pragma once

#include <type_traits>
#include <votive/config.cuh>
#include <votive/detail/runtime/any_integer.cuh>
#include <votive/runtime/any_stream.cuh>
#include <votive/runtime/error.cuh>

#if !defined(VOTIVE_SIMULATOR)
#include <cuda_runtime_api.h>
#endif

VOTIVE_BEGIN_NAMESPACE

/// The extent of a grid or a block: one integer, `{x, y}`, `{x, y, z}` or a `dim3`.
struct LaunchShape {
  long long x, y, z;

  template <class Integer, class = std::enable_if_t<std::is_convertible_v<Integer, long long>>>
  constexpr LaunchShape(Integer count) : LaunchShape(static_cast<long long>(count), 1) {
    static_assert(!std::is_floating_point_v<Integer>,
                  "Blocks and threads are counted in integers.");
  }

  constexpr LaunchShape(detail::AnyInteger width, detail::AnyInteger height,
                        detail::AnyInteger depth = 1)
      : x(width.value), y(height.value), z(depth.value) {}

  constexpr LaunchShape(dim3 shape) : LaunchShape(shape.x, shape.y, shape.z) {}
};

/// What stands between `<<<` and `>>>`: `{grid, block}`, then optional shared bytes and stream.
struct LaunchConfig {
  LaunchShape grid;
  LaunchShape block;
  std::size_t sharedBytes;
  cudaStream_t stream;

  constexpr LaunchConfig(LaunchShape blocks, LaunchShape threads, detail::AnyInteger bytes = 0,
                         AnyStream queue = {})
      : grid(blocks),
        block(threads),
        sharedBytes(static_cast<std::size_t>(bytes.value)),
        stream(queue.handle) {}
};

VOTIVE_END_NAMESPACE
