// What the stencil calls check before they queue anything.
#pragma once

#include <string>
#include <type_traits>
#include <vector>
#include <votive/detail/dispatch/grid_operands.cuh>
#include <votive/detail/memory/elements.cuh>
#include <votive/detail/stencil/fields.cuh>
#include <votive/detail/stencil/outputs.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr const char* kStencil = "votive::stencil";
inline constexpr const char* kStencilSteps = "votive::stencilSteps";

/// Of a radius, and of the ghost cells of many steps. Sums of a few such fit in an int.
inline constexpr long long kMostReach = 1 << 28;

template <class Given>
inline constexpr bool kIsRadius = kIsStaticRadius<Given> || std::is_integral_v<Given>;

template <int Count>
inline constexpr bool kIsRadius<DynamicRadius<Count>> = true;

template <class Given>
constexpr bool requireRadius() {
  static_assert(kIsRadius<Given>,
                "The radius is votive::radius<2>. One that is known only at run time is an "
                "integer, or votive::dynamicRadius(x, y).");
  return kIsRadius<Given>;
}

template <class Given>
auto checkedRadius([[maybe_unused]] const char* call, Given radius) {
  if constexpr (std::is_integral_v<Given>) {
    return detail::checkedRadius(call, votive::dynamicRadius(radius));
  } else {
    if constexpr (!kIsStaticRadius<Given>) {
      for (const long long reach : radius.reaches) {
        if (reach < 0 || reach > kMostReach)
          detail::throwError(call, {"the radius is ", std::to_string(reach).c_str(),
                                    "; it must be from 0 to 2^28"});
      }
    }
    return radius;
  }
}

/// "in" if there is one, and else "input 1" and so on.
inline std::string operandName(const char* only, const char* several, std::size_t number,
                               std::size_t count) {
  return count == 1 ? only : several + std::to_string(number + 1);
}

/// The grid with the cells that are used `beyond` it. It is not empty.
inline GridOperand checkedGrid(const char* call, const GridOperand& grid, Offset beyond,
                               cudaStream_t stream) {
  checkUsable(call, grid, stream);
  GridOperand used = grid.grown(beyond);
  if ((grid.rank >= 2 && used.rowBytes() > grid.pitch) ||
      (grid.rank == 3 && used.rowEnd(used.height() - 1) - used.rowStart(0) > grid.planePitch)) {
    throw Error(call, "`" + grid.name + "` has no room for ghost cells " +
                          std::to_string(maxOf(beyond.x, beyond.y)) +
                          " deep between its rows or planes. "
                          "Make it a subspan of the whole array, or give it that array's pitches");
  }
  return used;
}

/// An input of one dimension. If `Range` owns its cells, none lie around them.
template <class Border, class Range, class Radius>
auto inputRowOf(const char* call, Range& range, [[maybe_unused]] Radius radius, const char* name) {
  const auto row = detail::rowOf(call, range);
  if constexpr (detail::requireRadius<Radius>() && detail::requireBorder<Border, 1>() &&
                (kIsSmartArray<std::remove_const_t<Range>> || kIsDeviceVector<Range>)) {
    const Offset reach = detail::reachOf<1>(detail::checkedRadius(call, radius));
    if (!row.empty() && detail::ghostsWithin<Border>(reach).x != 0) {
      detail::throwError(call, {"`", name,
                                "` is a whole array, so it has no ghost cells. Pass a "
                                "Span of the part between them"});
    }
  }
  return row;
}

inline constexpr const char* kOwnMemory = "Give it memory of its own";

inline void checkApart(const char* call, const GridOperand& a, const GridOperand& b,
                       const char* advice = kOwnMemory) {
  if (overlap(a, b)) throw Error(call, "`" + a.name + "` overlaps `" + b.name + "`. " + advice);
}

inline void checkReductionKey(const char* call, std::size_t key, std::size_t size) {
  if (key >= size) {
    detail::throwError(
        call, {"a reduction's key is ", std::to_string(static_cast<long long>(key)).c_str(),
               ", and its table has ", size, " keys"});
  }
}

/// Checks the grids of one step in turn, outputs first. It allocates nothing for short names, since
/// a small grid takes only microseconds.
template <std::size_t MostOutputs>
class StencilCheck {
 public:
  explicit StencilCheck(cudaStream_t stream) : stream_(stream) {}

  void output(const GridOperand& out) {
    if (!hasCells(out)) return;
    checkUsable(kStencil, out, stream_);
    for (std::size_t i = 0; i < count_; ++i) detail::checkApart(kStencil, out, written_[i]);
    written_[count_++] = out;
  }

  void input(const GridOperand& in, bool centre, Offset ghosts) {
    if (!hasCells(in)) return;
    const GridOperand read = detail::checkedGrid(kStencil, in, ghosts, stream_);
    for (std::size_t i = 0; i < count_; ++i) {
      if (centre && detail::sameCells(in, written_[i])) continue;
      detail::checkApart(
          kStencil, read, written_[i],
          "Write to other memory; only a centre() input may be the output, cell for cell");
    }
  }

 private:
  bool hasCells(const GridOperand& grid) {
    if (first_.name.empty()) first_ = grid;
    checkExtents(kStencil, grid, first_);
    return !grid.empty();
  }

  cudaStream_t stream_;
  GridOperand first_;
  GridOperand written_[MostOutputs];
  std::size_t count_ = 0;
};

template <class Task, class... Fields>
void checkStencil(const Task& task, cudaStream_t stream, const Fields&... fields) {
  static_assert(((Fields::kRank == Task::kRank) && ...),
                "A stencil's inputs have its output's dimensions.");
  constexpr std::size_t kOutputs = Task::AllOutputs::kCount;
  StencilCheck<kOutputs> grids(stream);
  task.outputs.template forEach<false>([&](std::size_t number, auto view) {
    static_assert(std::is_same_v<decltype(view.extents()), Extents<Task::kRank>>,
                  "A stencil's inputs have its output's dimensions.");
    grids.output(detail::gridOperandOf(operandName("out", "output ", number, kOutputs), view));
  });
  task.outputs.template forEach<true>([](std::size_t /*number*/, const auto& reduction) {
    detail::checkReductionKey(kStencil, reduction.key, reduction.view.size());
  });

  const Offset ghosts = detail::ghostsWithin<typename Task::Border>(task.reach());
  std::size_t number = 0;
  (grids.input(
       detail::gridOperandOf(operandName("in", "input ", number++, sizeof...(Fields)), fields.view),
       Fields::kCentre, Fields::reachWithin(ghosts)),
   ...);
}

/// `ghosts` are those of one step.
template <class View, class... Fixed>
void checkSteps(View grid, View spare, long long steps, Offset ghosts, cudaStream_t stream,
                const Fixed&... fixed) {
  const char* const call = kStencilSteps;
  if (steps < 0)
    detail::throwError(call,
                       {"`steps` is ", std::to_string(steps).c_str(), "; it must not be negative"});
  const int deepest = detail::maxOf(ghosts.x, detail::maxOf(ghosts.y, ghosts.z));
  if (deepest != 0 && steps > kMostReach / deepest) {
    detail::throwError(call, {"`steps` is ", std::to_string(steps).c_str(),
                              "; ghost cells are steps times the radius deep, and at most 2^28"});
  }
  const auto ghostsOf = [&](long long count) {
    const auto times = [&](int reach) { return static_cast<int>(reach * detail::maxOf(count, 0)); };
    return Offset{times(ghosts.x), times(ghosts.y), times(ghosts.z)};
  };

  const GridOperand first = detail::gridOperandOf("grid", grid);
  std::vector<GridOperand> used;
  const auto add = [&](const GridOperand& operand, long long depth) {
    detail::checkExtents(call, operand, first);
    if (first.empty()) return;
    const GridOperand cells = detail::checkedGrid(call, operand, ghostsOf(depth), stream);
    for (std::size_t i = 0; i < used.size() && i < 2; ++i) {
      detail::checkApart(
          call, cells, used[i],
          deepest == 0 ? kOwnMemory : "Ghost cells count, and are steps times the radius deep");
    }
    used.push_back(cells);
  };
  add(first, steps);
  add(detail::gridOperandOf("spare", spare), steps - 1);
  [[maybe_unused]] int number = 1;
  (add(detail::gridOperandOf("input " + std::to_string(++number), fixed.view),
       Fixed::kCentre ? steps - 1 : steps),
   ...);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
