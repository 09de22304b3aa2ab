#pragma once

#include <votive/config.cuh>
#include <votive/runtime/device_properties.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What the CPU does with memory that kernels use. With `none` it is device memory. With `read`,
/// `write` or `readWrite` it is host memory that both share; `write` makes it write-combined, which
/// the CPU reads very slowly. `automatic` is the device's default.
enum class AccessType { none, read, write, readWrite, automatic };

/// The enumerator's name.
constexpr const char* toString(AccessType type) {
  switch (type) {
    case AccessType::none:
      return "none";
    case AccessType::read:
      return "read";
    case AccessType::write:
      return "write";
    case AccessType::readWrite:
      return "readWrite";
    case AccessType::automatic:
      break;
  }
  return "automatic";
}

VOTIVE_END_NAMESPACE
