// The extra passes that shared memory makes when threads want different words of one bank.
#pragma once

#include <votive/detail/tile/banks.cuh>
#include <votive/detail/tile/window_traffic.cuh>
#include <votive/tile/tiling.cuh>
#include <votive/tile/traffic.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The conflicts when thread `i` accesses a word at the byte address `addresses[i]` of shared
/// memory, on the GPUs that follow `rule`. An n-way conflict counts n - 1. Today's GPUs have 32
/// banks of 4 bytes. The two old rules have 16, and broadcast one word in each pass.
///
///     const std::size_t column[] = {0, 128, 256};
///     votive::countBankConflicts(column, 4, votive::Coalescing::sectors);  // 2
VOTIVE_HOST_DEVICE constexpr std::size_t countBankConflicts(Span<const std::size_t> addresses,
                                                            std::size_t wordBytes,
                                                            Coalescing rule) {
  detail::checkAddresses(addresses, wordBytes, detail::Insist{});
  const detail::Banks banks(rule, wordBytes);
  std::size_t conflicts = 0;
  for (std::size_t first = 0; first < addresses.size(); first += banks.lanes()) {
    const std::size_t count = detail::minOf(banks.lanes(), addresses.size() - first);
    conflicts += banks.conflicts(addresses.subspan(first, count));
  }
  return conflicts;
}

/// The conflicts of all blocks as each thread accesses its words of the window's shared copy once.
VOTIVE_HOST_DEVICE constexpr std::size_t countBankConflicts(const Tiling& tiling, Coalescing rule) {
  detail::checkTiling(tiling, detail::Insist{});
  const detail::Banks banks(rule, tiling.wordBytes);
  const std::size_t rowWords = tiling.rowWords();
  const std::size_t pitch = tiling.sharedPitch();
  std::size_t conflicts = 0;
  detail::forEachRequest(tiling, banks.lanes(), [&](std::size_t first, std::size_t count) {
    std::size_t addresses[2 * detail::kHalfWarp] = {};
    for (std::size_t word = first; word < first + count; ++word) {
      addresses[word - first] = (word / rowWords * pitch) + (word % rowWords * tiling.wordBytes);
    }
    conflicts += banks.conflicts({addresses, count});
  });
  return conflicts * tiling.tiles().count();
}

VOTIVE_END_NAMESPACE
