// Each check is written once, for a `require` that either stops the program or notes the fault.
#pragma once

#include <votive/core/span.cuh>
#include <votive/detail/arch/failure.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/tile/coalescing.cuh>
#include <votive/tile/fault.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A precondition that stops the program. Its cause is an argument, so that a compiler quotes it
/// when the program is a constant expression.
struct Insist {
  VOTIVE_HOST_DEVICE constexpr bool operator()(bool holds, const char* cause, Evidence first,
                                               Evidence second) const {
    if (!holds) fail(cause, first, second);
    return true;
  }
};

/// A precondition that is only noted.
struct Inquire {
  Fault fault;

  VOTIVE_HOST_DEVICE constexpr bool operator()(bool holds, const char* cause, Evidence first,
                                               Evidence second) {
    if (!holds) fault = {cause, {first.name, first.value}, {second.name, second.value}};
    return holds;
  }
};

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkWord(std::size_t wordBytes, Require& require) {
  return require(wordBytes != 0 && kVectorBytes % wordBytes == 0,
                 "a word has 1, 2, 4, 8 or 16 bytes", {"wordBytes", wordBytes},
                 {"most", kVectorBytes});
}

template <class T, class Require>
VOTIVE_HOST_DEVICE constexpr bool checkSpan(Span<T> span, Require&& require) {
  return require(span.size() <= kAddressableBytes / sizeof(T),
                 "a Span's size is negative or too large", {"size", span.size()},
                 {"most", kAddressableBytes / sizeof(T)}) &&
         require(span.empty() || span.data() != nullptr, "a Span is a null pointer, but not empty",
                 {"size", span.size()}, {"most", 0});
}

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkAddresses(Span<const std::size_t> addresses,
                                                 std::size_t wordBytes, Require&& require) {
  if (!detail::checkSpan(addresses, require)) return false;
  bool good = detail::checkWord(wordBytes, require);
  for (const std::size_t address : addresses) {
    good = good && require(address == kIdleLane || address % wordBytes == 0,
                           "an address must be a multiple of the word", {"address", address},
                           {"wordBytes", wordBytes});
  }
  return good;
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
