// Trials of one stencil on one grid, each checked cell by cell against direct loads.
#pragma once

#include <optional>
#include <string>
#include <votive/algorithm/stencil.cuh>
#include <votive/votive.cuh>

#include "functors.cuh"
#include "measure.cuh"
#include "peers.cuh"

namespace bench {

using Zero = votive::border::Constant<unsigned>;

struct Grid {
  int width, height, depth = 1;

  std::size_t cells() const { return static_cast<std::size_t>(width) * height * depth; }

  std::string name() const {
    return std::to_string(width) + " x " + std::to_string(height) +
           (depth == 1 ? "" : " x " + std::to_string(depth));
  }
};

template <class Functor>
__global__ void fillCells(votive::Span<typename Functor::Cell> in, typename Functor::Cell* out) {
  for (const auto [i, active] : votive::gridStride(in.size())) {
    if (!active) return;
    in[i] = Functor::cellOf(static_cast<unsigned>(i));
    out[i] = 123;
  }
}

template <class T>
__global__ void findDifference(votive::Span<const T> a, const T* b, bool* found) {
  for (const auto [i, active] : votive::gridStride(a.size())) {
    if (active && a[i] != b[i]) *found = true;
  }
}

/// Room for three of the largest grids, of 4-byte cells.
inline void* gridMemory(std::size_t number) {
  constexpr std::size_t kCells = std::size_t{16384} * 16384;
  static const votive::DeviceArray<unsigned> memory(3 * kCells);
  return memory.data() + (number * kCells);
}

template <class Functor, class Border>
class GridTrial {
 public:
  using T = typename Functor::Cell;

  explicit GridTrial(Grid grid) : grid_(grid) {
    votive::launch({4096, 256}, fillCells<Functor>, votive::Span<T>(in_, grid.cells()), out_);
  }

  double updates() const { return static_cast<double>(grid_.cells()); }

  bool right() const {
    auto* const expected = static_cast<T*>(gridMemory(2));
    runFlat(in_, expected);
    return outEquals(expected);
  }

 protected:
  using Read = Reader<T, Border>;

  Read reader() const { return {in_, grid_.width, grid_.height, grid_.depth}; }

  void runDirect(T* out) const {
    votive::launch({{(grid_.width + 31) / 32, (grid_.height + 7) / 8, grid_.depth}, {32, 8}},
                   directLoads<Functor, Read>, reader(), out, Functor{});
  }

  void runFlat(const T* in, T* out) const {
    votive::launch({(grid_.cells() + 255) / 256, 256}, flatLoads<Functor, Read>,
                   Read{in, grid_.width, grid_.height, grid_.depth}, out, Functor{});
  }

  votive::PitchedSpan<T, Functor::kRank> viewOf(T* cells) const {
    return {cells, votive::Extents<Functor::kRank>::of(grid_.width, grid_.height, grid_.depth)};
  }

  bool outEquals(const T* expected) const {
    const votive::DeviceArray<bool> found(1);
    votive::launch({4096, 256}, findDifference<T>, votive::Span<const T>(out_, grid_.cells()),
                   expected, found.data());
    return !votive::HostArray<bool>(found)[0];
  }

  Grid grid_;
  T* in_ = static_cast<T*>(gridMemory(0));
  T* out_ = static_cast<T*>(gridMemory(1));
};

template <class Functor, class Border>
struct Copy : GridTrial<Functor, Border> {
  using GridTrial<Functor, Border>::GridTrial;
  static std::string name() { return "copy"; }

  void run() const {
    check(cudaMemcpyAsync(this->out_, this->in_, this->grid_.cells() * sizeof(*this->in_),
                          cudaMemcpyDeviceToDevice));
  }

  bool right() const { return this->outEquals(this->in_); }
};

template <class Functor, class Border>
struct Direct : GridTrial<Functor, Border> {
  using GridTrial<Functor, Border>::GridTrial;
  static std::string name() { return "direct loads"; }

  void run() const { this->runDirect(this->out_); }
};

template <class Functor, class Border>
struct Flat : GridTrial<Functor, Border> {
  using GridTrial<Functor, Border>::GridTrial;
  static std::string name() { return "flat index"; }

  void run() const { this->runFlat(this->in_, this->out_); }
};

template <class Functor, class Border>
struct Textbook : GridTrial<Functor, Border> {
  using GridTrial<Functor, Border>::GridTrial;
  static std::string name() { return "textbook tile"; }

  void run() const {
    using Block = TextbookBlock<Functor::kRank>;
    const auto [width, height, depth] = this->grid_;
    votive::launch({{(width + Block::kX - 1) / Block::kX, (height + Block::kY - 1) / Block::kY,
                     (depth + Block::kZ - 1) / Block::kZ},
                    {Block::kX, Block::kY, Block::kZ}},
                   textbookTile<Functor, Reader<typename Functor::Cell, Border>>, this->reader(),
                   this->out_, Functor{});
  }
};

template <class Functor, class Border, class Shape = votive::PlannedShape>
struct Stencil : GridTrial<Functor, Border> {
  using GridTrial<Functor, Border>::GridTrial;

  static std::string name() {
    if constexpr (std::is_same_v<Shape, votive::PlannedShape>) {
      return "stencil";
    } else {
      return "tile " + std::to_string(Shape::kX) + " x " + std::to_string(Shape::kY) +
             (Functor::kRank == 3 ? " x " + std::to_string(Shape::kZ) : "");
    }
  }

  void run() const {
    votive::stencil<Shape>(this->viewOf(this->in_), this->viewOf(this->out_),
                           votive::radius<Functor::kRadius>, Border{}, Functor{});
  }
};

template <class Subject, class... Peers>
void compare(const std::string& work, Grid grid, BestOf<Peers...> /*peers*/,
             std::optional<double> target = {}) {
  enterTrial(work + "/" + Subject::name(), [grid] { return Subject(grid); });
  (enterTrial(work + "/" + Peers::name(), [grid] { return Peers(grid); }), ...);
  Scoreboard::instance().add({work, Subject::name(), {Peers::name()...}, target});
}

void addPlannerBenchmarks();
void addShapeBenchmarks();
void addStepBenchmarks();
void addBlurBenchmarks();
void addResidualBenchmarks();

}  // namespace bench
