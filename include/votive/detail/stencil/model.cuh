#pragma once

#include <votive/detail/tile/cost_model.cuh>
#include <votive/detail/tile/reach.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline bool tilesPay(Cells grid, Cells tile, Offset /*reach*/) {
  const Cells covered{roundUp(grid.x, tile.x), roundUp(grid.y, tile.y), roundUp(grid.z, tile.z)};
  return grid.count() >= (4 << 20) && ratio(grid.count(), covered.count()) > 0.7;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
