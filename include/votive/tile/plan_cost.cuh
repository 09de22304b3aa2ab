#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The time that an output cell takes, as the bytes that a device copy would move meanwhile. So
/// twice the element size over `total()` estimates the share of copy speed.
struct PlanCost {
  double traffic = 0;   ///< bytes loaded, halo and waste included, and bytes stored
  double overhead = 0;  ///< for issuing requests and starting rows
  double waiting = 0;   ///< for too few resident cells or threads to hide the memory's latency

  VOTIVE_HOST_DEVICE constexpr double total() const { return traffic + overhead + waiting; }
};

VOTIVE_END_NAMESPACE
