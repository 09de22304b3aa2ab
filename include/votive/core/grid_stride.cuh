#pragma once

#include <votive/config.cuh>
#include <votive/detail/arch/block.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The range that gridStride returns.
class GridStride {
 public:
  struct Trip {
    std::size_t index;
    bool active;  ///< whether `index` is below the count
  };

  struct End {};

  class Iterator {
   public:
    VOTIVE_DEVICE Iterator(std::size_t count, std::size_t first)
        : first_(first), left_(count > first ? count - first : 0) {}

    VOTIVE_DEVICE Trip operator*() const {
      const unsigned rank = detail::threadRank();
      return {first_ + rank, rank < left_};
    }

    VOTIVE_DEVICE Iterator& operator++() {
      const std::size_t stride = detail::gridBlocks() * detail::blockThreads();
      first_ += stride;
      left_ = left_ > stride ? left_ - stride : 0;
      return *this;
    }

    VOTIVE_DEVICE bool operator!=(End /*end*/) const { return left_ != 0; }

   private:
    std::size_t first_;  // the index of the block's first thread
    std::size_t left_;   // counted down, because `first_` may wrap around
  };

  VOTIVE_DEVICE explicit GridStride(std::size_t count) : count_(count) {}

  VOTIVE_DEVICE Iterator begin() const {
    return {count_, detail::blockRank() * detail::blockThreads()};
  }

  VOTIVE_DEVICE static End end() { return {}; }

 private:
  std::size_t count_;
};

/// Shares the indices from 0 to `count` among the threads of a grid of any shape. All threads of a
/// block make the same number of trips, so the loop may hold collective calls; on the last, some
/// are not `active`. A negative count is empty.
///
///     for (auto [i, active] : votive::gridStride(values.size()))
///       atomics.combine(total, active ? values[i] : 0, plus, active);
template <class Integer>
VOTIVE_DEVICE GridStride gridStride(Integer count) {
  static_assert(detail::stl::is_integral_v<Integer> || detail::stl::is_enum_v<Integer>,
                "gridStride takes an integer: the number of items.");
  return GridStride(count > Integer{} ? static_cast<std::size_t>(count) : 0);
}

VOTIVE_END_NAMESPACE
