// How the model and the planner refuse their input.
#pragma once

#include <votive/config.cuh>
#include <votive/detail/arch/failure.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What `faultOf` finds wrong: a sentence, and two numbers that each have a `name` and a `value`.
/// False if nothing is. The calls that count or plan stop on a fault in every build.
///
///     if (votive::Fault fault = votive::faultOf(tiling)) std::puts(fault.cause);
struct Fault {
  const char* cause = nullptr;
  detail::Evidence first{"", 0};
  detail::Evidence second{"", 0};

  VOTIVE_HOST_DEVICE constexpr explicit operator bool() const { return cause != nullptr; }
};

VOTIVE_END_NAMESPACE
