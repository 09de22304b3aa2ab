// How the model and the planner refuse their input.
#pragma once

#include <votive/config.cuh>
#include <votive/detail/arch/target.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What `faultOf` finds wrong: a sentence, and two numbers that explain it. False if nothing is.
/// The calls that count or plan stop on a fault in every build.
///
///     if (votive::Fault fault = votive::faultOf(tiling)) std::puts(fault.cause);
struct Fault {
  /// Such as {"stride", 0}.
  struct Number {
    const char* name;
    long long value;

    // No template, which clang 14 would not instantiate in time for a constant expression.
    VOTIVE_HOST_DEVICE constexpr Number() : name(""), value(0) {}

    template <class Integer>
    VOTIVE_HOST_DEVICE constexpr Number(const char* label, Integer number)
        : name(label), value(static_cast<long long>(number)) {}
  };

  const char* cause = nullptr;
  Number first{};
  Number second{};

  VOTIVE_HOST_DEVICE constexpr explicit operator bool() const { return cause != nullptr; }
};

VOTIVE_END_NAMESPACE
