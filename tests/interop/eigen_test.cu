// Eigen's views have data() and size() whether or not their elements are adjacent.
#include <Eigen/Core>
#include <vector>
#include <votive/algorithm.cuh>

#include "interop/common.cuh"

namespace test {
namespace {

using Table = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic>;
using RowMajorTable = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Stepped = Eigen::Map<Eigen::VectorXi, 0, Eigen::InnerStride<>>;

struct Twice {
  template <class Window>
  __device__ int operator()(Window at) const {
    return 2 * at(0);
  }
};

template <class View>
__global__ void fillWithNines(View view) {
  votive::blockFill(view, 9);
}

/// The simulator's kernels reach host memory.
class EigenViews : public DeviceTest {
 protected:
  EigenViews() { matrix << 1, 20, 300, 4, 50, 600, 7, 80, 900; }

  /// The sum of `view`, by way of each call that reads a container; or each call's error.
  template <class View>
  static std::vector<std::string> sumsOf(View view) {
    const auto size = static_cast<std::size_t>(view.size());
    const auto sumOf = [](const auto& elements) {
      int sum = 0;
      for (const int element : elements) sum += element;
      return sum;
    };
    std::vector<std::string> answers;
    const auto ask = [&](auto call) {
      int sum = 0;
      const std::string error = errorOf([&] { sum = call(); });
      answers.push_back(error == "no error" ? std::to_string(sum) : error);
    };
    ask([&] {
      const DeviceArray<int> total(1);
      votive::combineByKey(DeviceArray<int>(size), view, total, Plus{}, 0);
      return total.getToHost(0);
    });
    ask([&] {
      Ints out(size);
      votive::stencil(view, out, votive::radius<1>, votive::border::clamp, Twice{});
      return sumOf(out) / 2;
    });
    ask([&] { return sumOf(votive::HostArray<int>(view)); });
    ask([&] {
      const DeviceArray<int> copy(size);
      copy.copyFrom(view);
      return sumOf(toHost(copy));
    });
    ask([&] { return sumOf(votive::ArrayView<int>(view).hostRead()); });
    return answers;
  }

  template <class View>
  static void expectRead(const View& view) {
    for (const std::string& sum : sumsOf(view)) EXPECT_EQ(sum, std::to_string(view.sum()));
  }

  template <class View>
  static void expectRefused(const View& view) {
    for (const std::string& error : sumsOf(view)) EXPECT_TRUE(contains(error, "is strided"));
  }

  Table matrix{3, 3};
};

TEST_F(EigenViews, AreReadIfTheirElementsAreAdjacent) {
  RowMajorTable byRows = matrix;
  expectRead(matrix);
  expectRead(matrix.col(1));
  expectRead(byRows.row(1));
  expectRead(matrix.block(0, 1, 3, 2));
  expectRead(matrix.block(1, 1, 2, 1));
  expectRead(Stepped(matrix.data(), 4, Eigen::InnerStride<>(1)));
  expectRead(Stepped(matrix.data(), 1, Eigen::InnerStride<>(3)));
}

TEST_F(EigenViews, AreRefusedIfTheirElementsLieApart) {
  expectRefused(matrix.row(1));
  expectRefused(matrix.block(0, 0, 2, 2));
  expectRefused(matrix.block(1, 0, 1, 3));
  expectRefused(Stepped(matrix.data(), 3, Eigen::InnerStride<>(4)));
}

TEST_F(EigenViews, AreNotWrittenIfTheirElementsLieApart) {
  const Table before = matrix;
  const Ints zeros(3);
  auto row = matrix.row(0);
  EXPECT_TRUE(
      contains(errorOf([&] { votive::combineByKey(zeros, zeros, row, Plus{}, 0); }), "is strided"));
  EXPECT_TRUE(contains(errorOf([&] {
                         votive::stencil(zeros, row, votive::radius<1>, votive::border::clamp,
                                         Twice{});
                       }),
                       "votive::stencil: the container is strided"));
  EXPECT_TRUE(contains(errorOf([&] { votive::launch({1, 32}, fillWithNines<decltype(row)>, row); }),
                       "blockFill of a strided container"));
  EXPECT_EQ(matrix, before);

  votive::launch({1, 32}, fillWithNines<decltype(matrix.col(0))>, matrix.col(0));
  EXPECT_EQ(matrix.sum(), before.sum() - 12 + 27);
}

TEST_F(EigenViews, AreCopiedByTheirIteratorsWhateverTheirStride) {
  const auto row = matrix.row(1);
  EXPECT_EQ(toHost(DeviceArray<int>(row.begin(), row.end())), (Ints{4, 50, 600}));
}

struct WithGaps {
  const int* data() const { return &element; }
  static std::size_t size() { return 1; }
  int element = 0;
};

// NOLINTBEGIN(readability-identifier-naming): other libraries' names
struct LikeXtensor : WithGaps {
  static bool is_contiguous() { return false; }
};

struct LikeKokkos : WithGaps {
  static bool span_is_contiguous() { return false; }
};
// NOLINTEND(readability-identifier-naming)

TEST(OtherViews, AreRefusedIfTheySayThatTheyHaveGaps) {
  EXPECT_TRUE(contains(errorOf([] { votive::HostArray<int>{LikeXtensor{}}; }), "is strided"));
  EXPECT_TRUE(contains(errorOf([] { votive::HostArray<int>{LikeKokkos{}}; }), "is strided"));
}

}  // namespace
}  // namespace test
