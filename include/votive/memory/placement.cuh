// The options of arrays and views.
#pragma once

#include <votive/config.cuh>
#include <votive/runtime/access_type.cuh>
#include <votive/runtime/stream.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Where an array's elements lie.
enum class CudaHostDeviceType { HOST, DEVICE };  // NOLINT(readability-identifier-naming)

/// Leaves the elements uninitialised.
struct NoInit {};
inline constexpr NoInit noInit{};

/// Asks for page-locked host memory, which devices copy faster, and while the host goes on.
struct Pinned {};
inline constexpr Pinned pinned{};

VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
