// Refuses a launch that no GPU would take, in the same words on either backend.
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <votive/detail/arch/block.cuh>
#include <votive/runtime/error.cuh>
#include <votive/runtime/launch_config.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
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

inline void checkSharedBytes(std::size_t wanted, std::size_t most, const char* call = kLaunch) {
  if (wanted > most) {
    throw Error(call, "sharedBytes is " + std::to_string(wanted) +
                          "; this kernel can have at most " + std::to_string(most));
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
