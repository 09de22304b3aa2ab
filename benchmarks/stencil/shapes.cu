// `stencil` on grids of many shapes, beside a plain kernel with a thread for each cell.
#include "trials.cuh"

namespace bench {
namespace {

using Clamp = votive::border::Clamp;

template <class Functor, class Border>
void addShapes(const std::string& work, std::initializer_list<Grid> grids) {
  using Ours = Stencil<Functor, Border>;
  using InOrder = Flat<Functor, Border>;
  for (const Grid grid : grids) {
    const std::string scenario = "shape: " + work + ", " + grid.name();
    if (grid.height <= 8 * 65535 && grid.depth <= 65535) {
      compare<Ours>(scenario, grid, BestOf<InOrder, Direct<Functor, Border>>{}, 0.9);
    } else {
      compare<Ours>(scenario, grid, BestOf<InOrder>{}, 0.9);
    }
  }
}

}  // namespace

void addShapeBenchmarks() {
  const std::initializer_list<Grid> planes{
      {3, 5'600'000}, {16, 1 << 20}, {64, 1 << 18}, {130, 130'000}, {301, 55'000}, {1 << 24, 1},
      {1 << 22, 7},   {1001, 1001},  {1920, 1080},  {2001, 2001},   {3001, 3001}};
  addShapes<Box<1>, Zero>("3x3 floats", planes);
  addShapes<ByteBox, Clamp>("3x3 bytes", planes);
  addShapes<Box<2>, votive::border::Wrap>("5x5 floats", planes);
  addShapes<SevenPoints, Zero>("7 points", {{3, 2048, 2048},
                                            {2048, 3, 2048},
                                            {2048, 2048, 3},
                                            {8, 8, 300'001},
                                            {32, 512, 512},
                                            {100, 100, 100},
                                            {130, 130, 130},
                                            {257, 257, 257}});
  for (const int width : {8192, 8191, 1001, 301}) {
    const Grid grid{width, 8192 * 8192 / width};
    compare<Stencil<ByteBox, Clamp>>("bytes: " + grid.name(), grid, BestOf<Copy<ByteBox, Clamp>>{},
                                     0.6);
  }
}

}  // namespace bench
