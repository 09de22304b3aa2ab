// The accesses that CUDA's intrinsics lack: loads, stores, and atomics of 2 and 16 bytes. All but
// the weak ones are relaxed at system scope, which serves for every narrower one.
#pragma once

#include <votive/detail/arch/memory_features.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

#if defined(VOTIVE_SIMULATOR)

template <bool Weak, class Word>
Word loadWord(const Word* address) {
  return simulator::load({Weak ? "scoped::loadWeak" : "scoped::load", {}}, address, Weak);
}

template <bool Weak, class Word>
void storeWord(Word* address, Word value) {
  simulator::store({Weak ? "scoped::storeWeak" : "scoped::store", {}}, address, value, Weak);
}

template <class Word>
Word exchangeWord(Word* address, Word value) {
  return simulator::readModifyWrite({"scoped::exchange", {}}, address, value, simulator::Replace{});
}

template <class Word>
Word compareAndSwapWord(Word* address, Word expected, Word desired) {
  return simulator::compareAndSwap({"scoped::compareAndSwap", {}}, address, expected, desired);
}

#elif defined(__CUDA_ARCH__)

/// A word is seldom the type of the object, so the compiler must not reason about aliases.
VOTIVE_DEVICE void compilerFence() { asm volatile("" : : : "memory"); }

// Runs `text` on the 128-bit registers `word` and `expected`, and leaves `word` in `value`.
#define VOTIVE_DETAIL_WIDE(text, value, expected)                      \
  asm volatile(                                                        \
      "{ .reg .b128 word, expected;\n\t"                               \
      "mov.b128 word, {%0, %1}; mov.b128 expected, {%3, %4};\n\t" text \
      "\n\tmov.b128 {%0, %1}, word; }"                                 \
      : "+l"((value).low), "+l"((value).high)                          \
      : "l"(address), "l"((expected).low), "l"((expected).high)        \
      : "memory")

template <bool Weak, class Word>
VOTIVE_DEVICE Word loadWord(const Word* address) {
  Word found{};
  if constexpr (sizeof(Word) == 16 && !Weak) {
    VOTIVE_DETAIL_WIDE("ld.relaxed.sys.b128 word, [%2];", found, Word{});
  } else {
    compilerFence();
    found = *static_cast<stl::conditional_t<Weak, const Word*, const volatile Word*>>(address);
    compilerFence();
  }
  return found;
}

template <bool Weak, class Word>
VOTIVE_DEVICE void storeWord(Word* address, Word value) {
  if constexpr (sizeof(Word) == 16 && !Weak) {
    VOTIVE_DETAIL_WIDE("st.relaxed.sys.b128 [%2], word;", value, Word{});
  } else {
    compilerFence();
    *static_cast<stl::conditional_t<Weak, Word*, volatile Word*>>(address) = value;
    compilerFence();
  }
}

template <class Word>
VOTIVE_DEVICE Word exchangeWord(Word* address, Word value) {
  VOTIVE_DETAIL_WIDE("atom.relaxed.sys.exch.b128 word, [%2], word;", value, Word{});
  return value;
}

template <class Word>
VOTIVE_DEVICE Word compareAndSwapWord(Word* address, Word expected, Word value) {
  if constexpr (sizeof(Word) == 16) {
    VOTIVE_DETAIL_WIDE("atom.relaxed.sys.cas.b128 word, [%2], expected, word;", value, expected);
  } else {
    asm volatile("atom.relaxed.sys.cas.b16 %0, [%1], %2, %0;"
                 : "+h"(value)
                 : "l"(address), "h"(expected)
                 : "memory");
  }
  return value;
}

#undef VOTIVE_DETAIL_WIDE

#endif

}  // namespace detail
VOTIVE_END_NAMESPACE
