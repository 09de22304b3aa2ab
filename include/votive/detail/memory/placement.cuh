// Reads the options of an array or a view.
#pragma once

#include <optional>
#include <type_traits>
#include <votive/memory/placement.cuh>
#include <votive/runtime/access_type.cuh>
#include <votive/runtime/stream.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Option, class... Options>
inline constexpr bool kAmong = (std::is_same_v<Option, Options> || ...);

struct Placement {
  CudaHostDeviceType space;
  bool pin = false;
  AccessType access = AccessType::none;
  std::optional<StreamRef> stream = std::nullopt;

  template <class Option>
  void take([[maybe_unused]] const Option& option) {
    if constexpr (std::is_same_v<Option, Pinned>) {
      pin = true;
    } else if constexpr (std::is_same_v<Option, AccessType>) {
      access = option;
    } else if constexpr (std::is_convertible_v<const Option&, StreamRef>) {
      stream = StreamRef(option);
    } else {
      static_assert(std::is_same_v<Option, NoInit>,
                    "An option is votive::noInit, votive::pinned, an AccessType or a stream.");
    }
  }
};

template <CudaHostDeviceType Space, class... Options>
Placement placementOf(const Options&... options) {
  static_assert(Space == CudaHostDeviceType::HOST || !kAmong<Pinned, Options...>,
                "Only a HOST array can be pinned. To share a DEVICE array, give it an AccessType.");
  static_assert(
      Space == CudaHostDeviceType::DEVICE || !kAmong<AccessType, Options...>,
      "Only a DEVICE array takes an AccessType. Kernels reach a HOST one if it is pinned.");
  Placement placement{Space};
  (placement.take(options), ...);
  return placement;
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
