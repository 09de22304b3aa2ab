#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <type_traits>
#include <votive/config.cuh>
#include <votive/detail/arch/block.cuh>
#include <votive/detail/runtime/any_stream.cuh>
#include <votive/runtime/error.cuh>

#if !defined(VOTIVE_SIMULATOR)
#include <cuda_runtime_api.h>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// An integer of any type, which braces may not narrow and `dim3` would cut to 32 bits.
struct AnyInteger {
  long long value;

  template <class Integer,
            class = std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>>>
  constexpr AnyInteger(Integer integer) : value(static_cast<long long>(integer)) {}
};

}  // namespace detail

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
                         detail::AnyStream queue = {})
      : grid(blocks),
        block(threads),
        sharedBytes(static_cast<std::size_t>(bytes.value)),
        stream(queue.handle) {}
};

namespace detail {

inline constexpr const char* kLaunch = "votive::launch";

inline std::string describe(LaunchShape shape) {
  return std::to_string(shape.x) + " x " + std::to_string(shape.y) + " x " +
         std::to_string(shape.z);
}

inline dim3 checkedShape(const std::string& name, LaunchShape shape, LaunchShape most) {
  if (std::min({shape.x, shape.y, shape.z}) < 1 || shape.x > most.x || shape.y > most.y ||
      shape.z > most.z) {
    throw Error(kLaunch, "the " + name + " is " + describe(shape) +
                             "; it must be from 1 x 1 x 1 to " + describe(most));
  }
  return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
          static_cast<unsigned>(shape.z)};
}

inline dim3 checkedGrid(LaunchShape shape) {
  return checkedShape("grid", shape, {std::numeric_limits<int>::max(), 65535, 65535});
}

inline dim3 checkedBlock(LaunchShape shape) {
  const dim3 block = checkedShape("block", shape, {kMaxBlockThreads, kMaxBlockThreads, 64});
  if (block.x * block.y * block.z > kMaxBlockThreads) {
    throw Error(kLaunch, "the block is " + describe(shape) + "; it must have at most 1024 threads");
  }
  return block;
}

inline void checkSharedBytes(std::size_t wanted, std::size_t most) {
  if (wanted > most) {
    throw Error(kLaunch, "sharedBytes is " + std::to_string(wanted) +
                             "; this kernel can have at most " + std::to_string(most));
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
