#include <array>
#include <cstdint>
#include <functional>
#include <iterator>
#include <list>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

#include "support/device_test.cuh"
#include "support/kernel_failure.cuh"
#include "support/slow_work.cuh"

namespace test {
namespace {

using votive::AccessType;
using votive::CudaHostDeviceType;
using votive::SmartArray;
using Ints = std::vector<int>;
using DeviceArrays = DeviceTest;

template <class T>
std::vector<T> elementsOf(const SmartArray<T>& array) {
  return {array.begin(), array.end()};
}

TEST(HostArrays, AreMadeFromSizesListsAndRanges) {
  EXPECT_EQ(elementsOf(SmartArray<int>(3)), (std::vector<int>{0, 0, 0}));
  EXPECT_EQ(elementsOf(SmartArray<int>{3}), std::vector<int>{3});
  const std::list<short> list{1, 2};
  EXPECT_EQ(elementsOf(SmartArray<int>(list.begin(), list.end())), (std::vector<int>{1, 2}));
  std::istringstream text("4 5 6");
  const SmartArray<int> read(std::istream_iterator<int>{text}, std::istream_iterator<int>{});
  EXPECT_EQ(elementsOf(read), (std::vector<int>{4, 5, 6}));
  EXPECT_TRUE(SmartArray<int>(0).empty());
}

TEST(HostArrays, CopiesShareAndMovesTransfer) {
  SmartArray<int> first{1, 2};
  {
    SmartArray<int> second;
    second = first;
    second[0] = 9;
    EXPECT_EQ(first.useCount(), 2U);
  }
  const SmartArray<int>& self = first;
  first = self;
  const SmartArray<int> last = std::move(first);
  EXPECT_EQ(last.useCount(), 1U);
  EXPECT_EQ(elementsOf(last), (std::vector<int>{9, 2}));
}

// The library has internal things of these two names.
using Buffer = Ints;

template <class Array>
auto peek(const Array& array) {
  return array[0];
}

TEST(HostArrays, KeepTheirInternalsOutOfTheUsersCode) {
  struct Derived : SmartArray<int> {
    Buffer spare{7};
  };
  EXPECT_EQ(Derived().spare, Ints{7});
  const SmartArray<int> array{4, 5, 6};
  EXPECT_EQ(std::invoke(&SmartArray<int>::size, array), 3U);
  EXPECT_EQ(peek(array), 4);
}

TEST(HostArrays, HoldCArrays) {
  struct Seven {
    int value = 7;
  };
  EXPECT_EQ(SmartArray<Seven[3]>(2)[1][2].value, 7);
}

TEST(HostArrays, CopyContiguousContainers) {
  static_assert(std::is_same_v<SmartArray<int>::type, int>);
  static_assert(SmartArray<int>::hostOrDevice == CudaHostDeviceType::HOST);
  Ints vector{1, 2};
  SmartArray<int> array(vector);
  const SmartArray<int> before = array;
  vector[0] = 9;
  array = std::array<int, 3>{3, 4, 5};
  EXPECT_EQ(elementsOf(before), (Ints{1, 2}));
  array = votive::Span<int>(array).subspan(1, 2);
  EXPECT_EQ(elementsOf(array), (Ints{4, 5}));
  const int plain[] = {6};
  array = plain;
  EXPECT_EQ(elementsOf(array), Ints{6});
  array = {7, 8};
  EXPECT_EQ(elementsOf(array), (Ints{7, 8}));
  array = Ints{};
  EXPECT_EQ(array.useCount(), 0U);
}

TEST(HostArrays, LetGoForNewElements) {
  const SmartArray<int> kept{1, 2};
  SmartArray<int> array = kept;
  array.newArray(3);
  EXPECT_EQ(elementsOf(array), (Ints{0, 0, 0}));
  array.newAssign<CudaHostDeviceType::HOST>(kept);
  array[0] = 9;
  array.newAssign(array);
  EXPECT_EQ(elementsOf(array), (Ints{9, 2}));
  EXPECT_EQ(elementsOf(kept), (Ints{1, 2}));
  EXPECT_EQ(kept.useCount(), 1U);
  SmartArray<int> other;
  other.swap(array);
  EXPECT_TRUE(array.empty() && other.size() == 2);
}

TEST(HostArrays, CountAcrossThreads) {
  const SmartArray<int> array(1);
  const auto copyOften = [&] {
    for (int i = 0; i < 100; ++i) EXPECT_GT(std::vector(1000, array)[0].useCount(), 1000U);
  };
  std::thread other(copyOften);
  copyOften();
  other.join();
  EXPECT_EQ(array.useCount(), 1U);
}

TEST(HostArrays, RefuseASizeThatOverflows) {
  const volatile std::size_t size = SIZE_MAX / 4;  // a constant would draw a compiler warning
  EXPECT_TRUE(
      contains(errorOf([&] { return SmartArray<double>(size); }), "exceed the address space"));
}

TEST_F(DeviceArrays, CopiesAcrossSpacesAreDeep) {
  const SmartArray<int> host{1, 2, 3};
  const DeviceArray<int> device = host;
  host[0] = 9;
  EXPECT_EQ(toHost(device), (std::vector<int>{1, 2, 3}));
  EXPECT_EQ(host.useCount(), 1U);
  EXPECT_TRUE(toHost(DeviceArray<int>(SmartArray<int>())).empty());
}

struct Seven {
  int value = 7;
};

struct Member {
  decltype(&Seven::value) pointer;  // whose null is not zero bytes
};

TEST_F(DeviceArrays, StartValueInitialised) {
  EXPECT_EQ(toHost(DeviceArray<double>(1000)), std::vector<double>(1000));
  EXPECT_EQ(toHost(DeviceArray<Seven>(5)).back().value, 7);
  EXPECT_EQ(DeviceArray<Member>(2).getToHost(1).pointer, nullptr);

  const votive::Stream stream;
  for (int round = 0; round < 2; ++round) {  // the second gets the first one's memory
    const DeviceArray<int> array(4, stream);
    EXPECT_EQ(toHost(array), Ints(4));
    fill(array, 9, stream);
  }
}

// NOLINTBEGIN(performance-unnecessary-value-param): the copies are the subject
__device__ void doubleMine(DeviceArray<int> array) { array[threadIdx.x] *= 2; }
__global__ void doubleAll(DeviceArray<int> array) { doubleMine(array); }
// NOLINTEND(performance-unnecessary-value-param)

TEST_F(DeviceArrays, EnterAKernelWithoutBeingCounted) {
  const DeviceArray<int> array{1, 2, 3};
  votive::launch({1, array.size()}, doubleAll, array);
  EXPECT_EQ(array.useCount(), 1U);
  EXPECT_EQ(toHost(array), (std::vector<int>{2, 4, 6}));
}

TEST_F(DeviceArrays, SurviveAFailedAllocation) {
  DeviceArray<char> array{'a'};
  const std::string error = errorOf([&] { array = DeviceArray<char>(std::size_t{1} << 50); });
  EXPECT_TRUE(contains(error, "allocating 1125899906842624 bytes: out of memory"));
  EXPECT_EQ(toHost(array), std::vector<char>{'a'});
}

TEST_F(DeviceArrays, ShareUnlessAskedForACopy) {
  DeviceArray<int> array;
  array = Ints{1, 2, 3};
  const DeviceArray<int> same = array;
  DeviceArray<int> copy;
  copy.newAssign(array);
  const DeviceArray<int>& self = array;
  array = self;
  array.copyFrom(Ints{4, 5, 6});
  EXPECT_EQ(toHost(same), (Ints{4, 5, 6}));
  EXPECT_EQ(toHost(copy), (Ints{1, 2, 3}));
  EXPECT_EQ(array.useCount(), 2U);
  EXPECT_EQ(array.device(), votive::DeviceSelector::current());

  SmartArray<int> tail;
  tail.newAssign<CudaHostDeviceType::DEVICE>(votive::Span<int>(array).subspan(1, 2));
  EXPECT_EQ(elementsOf(tail), (Ints{5, 6}));
  EXPECT_TRUE(contains(errorOf([&] { array.copyFrom(tail); }), "cannot copy 2 elements over 3"));
}

TEST_F(DeviceArrays, PrintABadIndexAndThrow) {
  const DeviceArray<int> device{1, 2, 3};
  const SmartArray<int> host = device;
  EXPECT_EQ(device.getToHostWithIndexCheck(2) + host.getToHost(1) + host.at(0), 6);
  ::testing::internal::CaptureStderr();
  EXPECT_THROW(device.getToHostWithIndexCheck(3), std::out_of_range);
  EXPECT_THROW(host.at(4), std::out_of_range);
  EXPECT_THROW(DeviceArray<int>().at(0), std::out_of_range);
  EXPECT_EQ(::testing::internal::GetCapturedStderr(),
            "votive: index outside the SmartArray (index 3, size 3)\n"
            "votive: index outside the SmartArray (index 4, size 3)\n"
            "votive: index outside the SmartArray (index 0, size 0)\n");
  EXPECT_TRUE(contains(errorOf([&] { device.at(0); }), "cannot reach device memory"));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a kernel takes no references
__global__ void setChecked(DeviceArray<int> array, std::size_t index, std::size_t inner) {
  array.at(index) = votive::Array<int, 2>(5).at(inner);
}

using DeviceArraysDeathTest = DeviceTest;

TEST_F(DeviceArraysDeathTest, ABadIndexStopsTheKernel) {
  const DeviceArray<int> array(3);
  votive::launch({1, 1}, setChecked, array, 2U, 1U);
  EXPECT_EQ(toHost(array), (Ints{0, 0, 5}));
  expectKernelFailure([&] { votive::launch({1, 1}, setChecked, array, 3U, 0U); },
                      R"(outside the SmartArray \(index 3, size 3\))");
  expectKernelFailure([&] { votive::launch({1, 1}, setChecked, array, 0U, 2U); },
                      R"(outside the Array \(index 2, size 2\))");
}

struct {
  DeviceArray<int> plain, pooled, shared;
  SmartArray<int> pinned;
  votive::ArrayView<int> view;
} globals;

TEST_F(DeviceArraysDeathTest, GlobalsAreReleasedQuietlyAfterMain) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto fillAndExit = [] {
    globals.plain = Ints{1, 2, 3};
    globals.pooled.newArray(3, votive::Stream());
    globals.shared.newArray(3, AccessType::readWrite);
    globals.pinned.newArray(3, votive::pinned);
    globals.view = votive::ArrayView<int>(3);
    globals.view.deviceWrite();
    std::exit(0);
  };
  EXPECT_EXIT(fillAndExit(), ::testing::ExitedWithCode(0), "^$");
}

/// The sum of what `start(stream)` returns, taken on that stream while the host reuses whatever
/// memory has been released.
template <class Start>
int sumBehindASlowKernel(Start start) {
  const auto stream = votive::Stream::nonBlocking();
  const auto other = votive::Stream::nonBlocking();
  const DeviceArray<int> total(1);
  for (int round = 0; round < 2; ++round) {  // the first fills the pools, which may wait
    sum(start(stream), total, stream);
    const Ints nines(4, 9);
    const DeviceArray<int> pooled(nines, other);
    const SmartArray<int> pinned(nines, votive::pinned);
    const DeviceArray<int> plain(nines);
    stream.synchronize();
  }
  return total.getToHost(0);
}

TEST_F(DeviceArrays, AnUploadOutlivesItsSource) {
  const Ints values{1, 2, 3, 4};
  const DeviceArray<int> target(4);
  const auto expectTen = [&](auto makeSource) {
    const auto upload = [&](const votive::Stream& stream) {
      target.copyFrom(Ints(4));
      const auto source = makeSource();
      delay(stream);
      target.copyFromAsync(source, stream);
      return votive::Span<int>(target);
    };
    EXPECT_EQ(sumBehindASlowKernel(upload), 10);
  };
  expectTen([&] { return SmartArray<int>(values); });
  expectTen([&] { return SmartArray<int>(values, votive::pinned); });
  expectTen([&] { return DeviceArray<int>(values); });
  for (const votive::StreamRef& own : {votive::StreamRef(), {votive::Stream::nonBlocking()}}) {
    expectTen([&] {
      DeviceArray<int> source(4, own);
      source.copyFrom(values);
      return source;
    });
  }
}

TEST_F(DeviceArrays, OutliveTheirLastOwnerWhileAKernelUsesThem) {
  const auto expectTen = [](auto... options) {
    const auto start = [&](const votive::Stream& stream) {
      DeviceArray<int> array(Ints{1, 2, 3, 4}, options...);
      delay(stream);
      return array;
    };
    EXPECT_EQ(sumBehindASlowKernel(start), 10);
  };
  expectTen();
  expectTen(AccessType::readWrite);
  const auto startOnStream = [](const votive::Stream& stream) {
    DeviceArray<int> array(Ints{1, 2, 3, 4}, stream);
    delay(stream);
    return array;
  };
  EXPECT_EQ(sumBehindASlowKernel(startOnStream), 10);
}

TEST_F(DeviceArrays, AreCopiedInOrderWithTheirStream) {
  const auto own = votive::Stream::nonBlocking();
  const auto other = votive::Stream::nonBlocking();
  const DeviceArray<int> pooled(2, own, votive::noInit);
  const DeviceArray<int> plain(2);
  const SmartArray<int> pinned(2, votive::pinned);
  int value = 0;
  const auto slowly = [&](const DeviceArray<int>& array) {
    delay(own);
    fill(array, ++value, own);
    return array;
  };
  EXPECT_EQ(slowly(pooled).getToHost(1), 1);
  EXPECT_EQ(toHost(slowly(pooled))[1], 2);
  plain.copyFrom(slowly(pooled));
  EXPECT_EQ(plain.getToHost(1), 3);
  EXPECT_EQ(SmartArray<int>(slowly(plain), own)[1], 4);
  pinned.copyFromAsync(slowly(pooled), other);
  other.synchronize();
  EXPECT_EQ(pinned[1], 5);
  EXPECT_TRUE(pinned.isPinned());
}

TEST_F(DeviceArrays, CanBeSharedWithTheCpu) {
  if (!votive::DeviceInfo().supportsCpuSharedMemory()) GTEST_SKIP() << "this device cannot share";
  const auto stream = votive::Stream::nonBlocking();
  for (const AccessType access : {AccessType::read, AccessType::write, AccessType::readWrite}) {
    const DeviceArray<int> shared(4, access, stream);
    const DeviceArray<int> total(1, access, stream);
    EXPECT_EQ(shared.accessType(), access);
    shared.hostSpan()[1] = 40;
    shared.at(3) = 2;
    delay(stream);
    sum(shared, total, stream);
    EXPECT_EQ(total.hostSpan()[0], 42);
    EXPECT_EQ(toHost(shared), (Ints{0, 40, 0, 2}));
  }
}

TEST_F(DeviceArrays, MayBeEmptyWhateverTheirOptions) {
  const DeviceArray<int> array(0, votive::Stream(), AccessType::readWrite);
  array.copyFromAsync(SmartArray<int>(0, votive::pinned), nullptr);
  EXPECT_TRUE(array.data() == nullptr && array.hostSpan().empty() && !array.device());
  EXPECT_TRUE(contains(errorOf([] { return DeviceArray<int>(SIZE_MAX / 2, votive::noInit); }),
                       "9223372036854775807 elements of 4 bytes exceed the address space"));
}

TEST_F(DeviceArrays, MayExceedFourGibibytes) {
  constexpr std::size_t kCount = (std::size_t{1} << 30) + 4;
  if (votive::DeviceInfo().freeBytes() < 5 * kCount) GTEST_SKIP() << "too little device memory";
  // The simulator leaves untouched pages alone, so there the test touches few.
  const auto array =
      votive::kSimulated ? DeviceArray<int>(kCount, votive::noInit) : DeviceArray<int>(kCount);
  const votive::Span<int> all = array;
  fill(all.subspan(0, 4), 1);
  fill(all.subspan(kCount - 4, 3), 2);
  EXPECT_EQ(array.getToHost(0), 1);
  EXPECT_EQ(array.getToHostWithIndexCheck(kCount - 2), 2);
  if (votive::kSimulated) return;
  const SmartArray<int> host = array;
  EXPECT_EQ(Ints(host.end() - 5, host.end()), (Ints{0, 2, 2, 2, 0}));
}

}  // namespace
}  // namespace test
