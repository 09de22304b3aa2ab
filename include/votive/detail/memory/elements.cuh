// What arrays and views need to know about elements, and about the containers that hold them.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>
#include <votive/detail/memory/placement.cuh>
#include <votive/detail/runtime/containers.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

template <class T, CudaHostDeviceType Space>
class SmartArray;

namespace detail {

template <class T, CudaHostDeviceType Space>
std::true_type isSmartArray(const SmartArray<T, Space>*);
std::false_type isSmartArray(const void*);

/// Classes that derive from one count too.
template <class Container>
inline constexpr bool kIsSmartArray =
    decltype(detail::isSmartArray(std::declval<Container*>()))::value;

/// Only a SmartArray or a Thrust vector says where its elements lie.
template <class Container>
constexpr CudaHostDeviceType spaceOf() {
  if constexpr (kIsSmartArray<Container>) {
    return Container::hostOrDevice;
  } else {
    return kIsDeviceVector<Container> ? CudaHostDeviceType::DEVICE : CudaHostDeviceType::HOST;
  }
}

/// Whether a range of these is known to be one run of `T`s.
template <class Iterator, class T>
inline constexpr bool kContiguous =
    kAmong<Iterator, T*, const T*> ||
    (!std::is_same_v<T, bool> &&
     kAmong<Iterator, typename std::vector<T>::iterator, typename std::vector<T>::const_iterator>);

/// Lets a `T` that is a C array be constructed like any other.
template <class T>
struct Box {
  T value;
};

template <class T>
void valueInitialise(void* elements, std::size_t count) {
  std::uninitialized_value_construct_n(static_cast<Box<T>*>(elements), count);
}

/// Whether zeroing the bytes value-initialises a `T`. A null pointer to member is not zero bytes.
template <class T>
bool startsAsZeroBytes() {
  if constexpr (std::is_trivially_default_constructible_v<T>) {
    static const bool kZero = [] {
      const auto box = std::make_unique<Box<T>>();
      const auto* bytes = reinterpret_cast<const unsigned char*>(box.get());
      unsigned any = 0;
      for (std::size_t i = 0; i < sizeof(T); ++i) any |= bytes[i];
      return any == 0;
    }();
    return kZero;
  } else {
    return false;
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
