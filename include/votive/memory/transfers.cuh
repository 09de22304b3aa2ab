#pragma once

#include <cstddef>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The copies that a view and its sections have made. Each is one contiguous range.
struct Transfers {
  std::size_t uploads = 0;
  std::size_t downloads = 0;
  std::size_t uploadedBytes = 0;
  std::size_t downloadedBytes = 0;
};

VOTIVE_END_NAMESPACE
