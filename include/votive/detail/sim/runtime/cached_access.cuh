// CUDA's loads and stores with a cache operator, for the simulator, which has no caches.
#pragma once

#include <votive/arch/scoped.cuh>

// NOLINTBEGIN(bugprone-*, readability-identifier-naming): CUDA's own names, and types in macros

/// Its data does not change during the kernel, so no other thread needs a turn here.
template <class T>
T __ldg(const T* address) {
  return *address;
}

#define VOTIVE_DETAIL_LOAD(name)              \
  template <class T>                          \
  T name(const T* address) {                  \
    return votive::scoped::loadWeak(address); \
  }

#define VOTIVE_DETAIL_STORE(name)                              \
  template <class T>                                           \
  void name(T* address, votive::detail::NonDeduced<T> value) { \
    votive::scoped::storeWeak(address, value);                 \
  }

VOTIVE_DETAIL_LOAD(__ldca)
VOTIVE_DETAIL_LOAD(__ldcg)
VOTIVE_DETAIL_LOAD(__ldcs)
VOTIVE_DETAIL_LOAD(__ldlu)
VOTIVE_DETAIL_LOAD(__ldcv)
VOTIVE_DETAIL_STORE(__stwb)
VOTIVE_DETAIL_STORE(__stcg)
VOTIVE_DETAIL_STORE(__stcs)
VOTIVE_DETAIL_STORE(__stwt)

#undef VOTIVE_DETAIL_LOAD
#undef VOTIVE_DETAIL_STORE

// NOLINTEND(bugprone-*, readability-identifier-naming)
