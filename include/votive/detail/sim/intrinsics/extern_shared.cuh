// `extern __shared__ T name[]` declares a thread_local that nothing defines. An earlier declaration
// gives it the assembler name of one buffer, so all such arrays start at one address, as on a GPU.
#pragma once

#include <votive/detail/sim/engine/dynamic_shared.cuh>
#include <votive/detail/sim/intrinsics/keywords.cuh>

extern "C" {
alignas(1024) inline thread_local char votiveExternShared
    [votive::detail::simulator::kExternSharedBytes];
}

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// A template, so that only a program that names it has the buffer.
template <class T>
struct ExternShared {
  static char* buffer() { return votiveExternShared; }
  static bool announce() { return (externShared = buffer) != nullptr; }
  static inline const bool announced = announce();

  // For an array in an unnamed namespace, g++ calls the file's initialiser of thread_locals. It
  // emits that only if one of them needs it.
  static inline thread_local const bool needsInitialiser = externShared != nullptr;

  static constexpr bool instantiate(const volatile void* (* /*use*/)(), bool never = false) {
    return !never || (announced && needsInitialiser);
  }
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

// No initialiser of the array exists, and neither compiler may call one. clang must be told so. g++
// checks before the call, but only if the array's first use lies outside templates: hence the
// lambda.
#if defined(__clang__)
#define VOTIVE_DETAIL_DECLARE_EXTERN(...)                                 \
  _Pragma("clang diagnostic push")                                        \
      _Pragma("clang diagnostic ignored \"-Wundefined-internal\"") extern \
      __attribute__((require_constant_initialization)) __VA_ARGS__;       \
  _Pragma("clang diagnostic pop")
#else
#define VOTIVE_DETAIL_DECLARE_EXTERN(...) extern __VA_ARGS__;
#endif

#define VOTIVE_DETAIL_EXTERN_SHARED(Type, name)                                      \
  VOTIVE_DETAIL_DECLARE_EXTERN(__shared__ Type name[] __asm__("votiveExternShared")) \
  static_assert(::votive::detail::simulator::ExternShared<void>::instantiate(        \
      []()->const volatile void* { return name; }))
