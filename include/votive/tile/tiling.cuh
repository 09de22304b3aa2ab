// A Tiling, and whether the model can count it.
#pragma once

#include <votive/detail/tile/tiling_checks.cuh>
#include <votive/tile/geometry.cuh>
#include <votive/tile/traffic.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What is wrong with a tiling, if anything.
VOTIVE_HOST_DEVICE constexpr Fault faultOf(const Tiling& tiling) {
  detail::Inquire inquire;
  detail::checkTiling(tiling, inquire);
  return inquire.fault;
}

VOTIVE_END_NAMESPACE
