// What a list of addresses costs under each coalescing rule.
#pragma once

#include <votive/core/span.cuh>
#include <votive/detail/tile/coalescer.cuh>
#include <votive/detail/tile/preconditions.cuh>
#include <votive/tile/coalescing.cuh>
#include <votive/tile/fault.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What is wrong with a list of addresses or its word, if anything.
VOTIVE_HOST_DEVICE constexpr Fault faultOf(Span<const std::size_t> addresses,
                                           std::size_t wordBytes) {
  detail::Inquire inquire;
  detail::checkAddresses(addresses, wordBytes, inquire);
  return inquire.fault;
}

/// The traffic when thread `i` loads a word from the byte address `addresses[i]`. Every 32 entries
/// are a warp.
///
///     const std::size_t addresses[] = {0, 4, votive::kIdleLane, 64};
///     votive::countTraffic(addresses, 4, votive::Coalescing::sectors).transactions;  // 2
VOTIVE_HOST_DEVICE constexpr Traffic countTraffic(Span<const std::size_t> addresses,
                                                  std::size_t wordBytes, Coalescing rule) {
  detail::checkAddresses(addresses, wordBytes, detail::Insist{});
  const std::size_t lanes = detail::requestLanes(rule);
  detail::Coalescer coalescer(rule, wordBytes);
  for (std::size_t first = 0; first < addresses.size(); first += lanes) {
    const auto request = addresses.subspan(first, detail::minOf(lanes, addresses.size() - first));

    std::size_t ascending[2 * detail::kHalfWarp] = {};
    std::size_t active = 0;
    for (std::size_t lane = 0; lane < request.size(); ++lane) {
      if (request[lane] == kIdleLane) continue;
      std::size_t place = active++;
      for (; place > 0 && request[ascending[place - 1]] > request[lane]; --place) {
        ascending[place] = ascending[place - 1];
      }
      ascending[place] = lane;
    }

    for (std::size_t i = 0; i < active; ++i) coalescer.add(ascending[i], request[ascending[i]], 1);
    coalescer.endRequest();
  }
  return coalescer.traffic();
}

VOTIVE_END_NAMESPACE
