// Less and Greater put NaN last wherever it lies in one of Votive's pairs or arrays.
#include <cmath>
#include <vector>
#include <votive/half.cuh>

#include "support/device_test.cuh"

namespace test {
namespace {

using NanOrder = DeviceTest;

template <class T, class Compare>
__global__ void popInOrder(T* popped, votive::Span<const T> values) {
  __shared__ votive::BlockPriorityQueue<T, 64, Compare> queue;
  queue.init();
  queue.push(values[threadIdx.x % values.size()], threadIdx.x < values.size());
  queue.copyTo({popped, values.size()});
}

/// `make(score, index)` builds a value, and `indexOf` finds the index in it again.
template <class Make, class IndexOf>
void expectNanLast(Make make, IndexOf indexOf) {
  using T = decltype(make(0.0F, 0));
  const float scores[] = {2, NAN, -INFINITY, 5, NAN, 2, INFINITY};
  std::vector<T> values;
  for (const float score : scores) values.push_back(make(score, static_cast<int>(values.size())));
  const DeviceArray<T> onDevice = toDevice(values);

  const auto order = [&](auto compare) {
    std::vector<int> indices;
    for (const T& value :
         resultsOf(values.size(), {1, 32}, popInOrder<T, decltype(compare)>, onDevice)) {
      indices.push_back(indexOf(value));
    }
    return indices;
  };
  EXPECT_EQ(order(votive::Less{}), (std::vector<int>{6, 3, 5, 0, 2, 4, 1}));
  EXPECT_EQ(order(votive::Greater{}), (std::vector<int>{2, 0, 5, 3, 6, 1, 4}));
}

TEST_F(NanOrder, InAnAlignedPair) {
  expectNanLast(
      [](float score, int index) { return votive::AlignedPair<float, int>{score, index}; },
      [](auto value) { return value.second; });
}

TEST_F(NanOrder, InTheSecondFieldOfAPair) {
  using Scored = votive::Pair<double, int>;
  expectNanLast(
      [](float score, int index) { return votive::Pair<int, Scored>(7, Scored(score, index)); },
      [](auto value) { return value.second.second; });
}

TEST_F(NanOrder, InAHalf) {
  expectNanLast(
      [](float score, int index) {
        return votive::AlignedPair<__half, int>{__float2half(score), index};
      },
      [](auto value) { return value.second; });
}

TEST_F(NanOrder, InAnArray) {
  expectNanLast([](float score, int index) { return votive::Array<float, 3>(1, score, index); },
                [](auto value) { return static_cast<int>(value[2]); });
}

template <class T>
__global__ void keepLeastScore(float* least, T nan, T number, votive::Span<votive::Mutex<>> mutex) {
  __shared__ T object;
  object = nan;
  const votive::LockedRef<T> reference(object, mutex[0]);
  reference.fetchMin(number);
  reference.fetchMin(nan);
  *least = *reinterpret_cast<const float*>(&object);
}

TEST_F(NanOrder, InFetchMin) {
  using Pair = votive::Pair<float, int>;
  using Array = votive::Array<float, 2>;
  const DeviceArray<votive::Mutex<>> mutex(1);
  EXPECT_EQ(resultOf({1, 1}, keepLeastScore<Pair>, Pair(NAN, 0), Pair(3, 1), mutex), 3);
  EXPECT_EQ(resultOf({1, 1}, keepLeastScore<Array>, Array(NAN, 0), Array(3, 1), mutex), 3);
}

}  // namespace
}  // namespace test
