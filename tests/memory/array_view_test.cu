#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>
#include <votive/algorithm/memory_profile.cuh>

#include "support/device_test.cuh"
#include "support/slow_work.cuh"

namespace test {
namespace {

using votive::AccessType;
using votive::ArrayView;
using votive::Span;
using votive::Stream;
using Ints = std::vector<int>;
using Views = DeviceTest;

/// Uploads, downloads, and the elements in each.
using Counts = std::vector<std::size_t>;

Counts countsOf(const ArrayView<const int>& view) {
  const votive::Transfers made = view.transfers();
  return {made.uploads, made.downloads, made.uploadedBytes / 4, made.downloadedBytes / 4};
}

Ints valuesIn(Span<const int> span) { return {span.begin(), span.end()}; }

int sumOnDevice(const ArrayView<const int>& view) {
  const DeviceArray<int> total(1);
  sum(view.deviceRead(), total);
  return total.getToHost(0);
}

TEST_F(Views, SectionsShareOneState) {
  const ArrayView<int> view(4, AccessType::none);
  const Span<int> left = view.section(0, 2).hostWrite();
  const Span<int> right = view.section(1, 3).section(1, 2).hostWrite();
  std::iota(left.begin(), left.end(), 1);
  std::iota(right.begin(), right.end(), 3);
  EXPECT_EQ(sumOnDevice(view), 10);
  EXPECT_EQ(countsOf(view), (Counts{1, 0, 4, 0}));
}

TEST_F(Views, CopyOnlyWhatIsStale) {
  const Ints constants{1, 2, 3, 4};
  const ArrayView read(constants);
  for (int i = 0; i < 10; ++i) EXPECT_EQ(sumOnDevice(read), 10);
  EXPECT_EQ(read.transfers().uploads, read.isShared() ? 0U : 1U);

  Ints data(8);
  const ArrayView written(data, AccessType::none);
  fill(written.deviceWrite(), 5);
  EXPECT_EQ(countsOf(written), (Counts{0, 0, 0, 0}));
  EXPECT_EQ(valuesIn(written.section(2, 3).hostRead()), Ints(3, 5));
  EXPECT_EQ(data, (Ints{0, 0, 5, 5, 5, 0, 0, 0}));
  written.synchronize();
  EXPECT_EQ(data, Ints(8, 5));
  EXPECT_EQ(countsOf(written), (Counts{0, 3, 0, 8}));
}

TEST_F(Views, TheHostWaitsForASlowKernelOnSharedMemory) {
  if (!votive::DeviceInfo().supportsCpuSharedMemory()) GTEST_SKIP() << "this device cannot share";
  const Stream stream = Stream::nonBlocking();
  for (const AccessType access : {AccessType::read, AccessType::write, AccessType::readWrite}) {
    const ArrayView<int> view(1, access);
    delay(stream);
    fill(view.deviceWrite(stream), 42, stream);
    EXPECT_EQ(view.hostRead()[0], 42);
    EXPECT_TRUE(view.isShared());
    EXPECT_EQ(countsOf(view), (Counts{0, 0, 0, 0}));
  }
}

TEST_F(Views, TheLastOneWritesBack) {
  const votive::SmartArray<int> pinned(2, votive::pinned);
  Ints pageable(2);
  for (const Span<int> data : {Span<int>(pinned), Span<int>(pageable.data(), 2)}) {
    ArrayView<int> last;
    {
      const Stream stream = Stream::nonBlocking();
      const ArrayView<int> whole(data);
      last = whole.section(0, 1);
      delay(stream);
      fill(whole.deviceWrite(stream), 7, stream);
    }
    EXPECT_EQ(last.transfers().downloads, 0U);
    last = {};
    EXPECT_EQ(valuesIn(data), Ints(2, 7));
  }
}

TEST_F(Views, UseReachableDataInPlaceAndKeepArraysAlive) {
  const ArrayView<int> view(votive::SmartArray<int>(Ints{1, 2}, votive::pinned));
  EXPECT_TRUE(view.isShared());
  EXPECT_EQ(sumOnDevice(view), 3);
  EXPECT_FALSE(ArrayView<int>(view.hostReadWrite(), AccessType::none).isShared());
}

TEST_F(Views, OutliveABareStream) {
  Ints data(2);
  const DeviceArray<int> total(1);
  {
    const ArrayView<int> view(data, AccessType::none);
    for (const int value : {3, 4}) {
      const Stream stream = Stream::nonBlocking();
      const cudaStream_t bare = stream;
      delay(bare);
      if (value == 4) sum(view.deviceRead(bare), total, bare);
      fill(view.deviceWrite(bare), value, bare);
    }
  }
  EXPECT_EQ(total.getToHost(0), 6);
  EXPECT_EQ(data, Ints(2, 4));
}

TEST_F(Views, AWriterFollowsAnyNumberOfReaders) {
  constexpr std::size_t kReaders = 70;
  Ints data(kReaders, 1);
  const DeviceArray<int> seen(kReaders);
  const ArrayView<int> view(data, AccessType::none);
  for (std::size_t i = 0; i < kReaders; ++i) {
    const Stream stream = Stream::nonBlocking();
    if (i < 3) delay(stream);
    sum(view.section(i, 1).deviceRead(stream), Span<int>(seen).subspan(i, 1), stream);
  }
  const Stream writer = Stream::nonBlocking();
  fill(view.section(1, 2).deviceWrite(writer), 9, writer);
  votive::synchronize();
  EXPECT_EQ(toHost(seen), Ints(kReaders, 1));
}

TEST_F(Views, ASpanSurvivesAWaitForAnotherRange) {
  const Stream stream = Stream::nonBlocking();
  const ArrayView<int> view(2, AccessType::none);
  const Span<int> later = view.section(0, 1).deviceWrite(stream);
  fill(view.section(1, 1).deviceWrite(stream), 2, stream);
  EXPECT_EQ(view.section(1, 1).hostRead()[0], 2);
  delay(stream);
  fill(later, 1, stream);
  EXPECT_EQ(valuesIn(view.hostRead()), (Ints{1, 2}));
}

struct Six {
  int value = 6;
};

TEST_F(Views, OwnedElementsStartValueInitialisedOnBothSides) {
  for (const AccessType access : {AccessType::none, AccessType::automatic}) {
    const ArrayView<int> zeros(3, access, votive::pinned);
    EXPECT_EQ(sumOnDevice(zeros), 0);
    EXPECT_EQ(valuesIn(zeros.hostRead()), Ints(3));
    EXPECT_EQ(countsOf(zeros), (Counts{0, 0, 0, 0}));

    const ArrayView<Six> sixes(3, access);
    votive::SmartArray<Six> fromDevice;
    fromDevice.newAssign<votive::CudaHostDeviceType::DEVICE>(sixes.deviceRead());
    EXPECT_EQ(fromDevice[2].value + sixes.hostRead()[2].value, 12);
  }
}

TEST_F(Views, RefuseWhatTheyCannotHold) {
  const DeviceArray<int> device(2);
  const ArrayView<int> view(4);
  EXPECT_TRUE(contains(errorOf([&] { view.section(3, 2); }),
                       "ArrayView: a section of 2 elements from 3 on does not fit in 4"));
  EXPECT_TRUE(contains(errorOf([&] { view.section(2, SIZE_MAX); }), "does not fit"));
  EXPECT_TRUE(contains(errorOf([&] { return ArrayView<int>(device.data(), 2); }), "device memory"));
  EXPECT_TRUE(contains(errorOf([] { return ArrayView<int>(nullptr, 2); }), "null pointer"));
  EXPECT_TRUE(contains(errorOf([] { return ArrayView<int>(SIZE_MAX / 2); }),
                       "ArrayView: 9223372036854775807 elements of 4 bytes exceed"));

  Ints none;
  for (const ArrayView<int>& empty :
       {view.section(4, 0), ArrayView<int>(0), ArrayView<int>(none)}) {
    empty.synchronize();
    EXPECT_TRUE(empty.deviceReadWrite().empty() && empty.hostRead().empty());
  }
}

TEST_F(Views, MayExceedFourGibibytes) {
  constexpr std::size_t kCount = (std::size_t{1} << 30) + 4;
  if (votive::DeviceInfo().freeBytes() < 5 * kCount) GTEST_SKIP() << "too little device memory";
  const ArrayView<int> view(kCount, AccessType::none, votive::noInit);
  view.section(0, 1).hostWrite()[0] = 1;
  fill(view.section(kCount - 4, 1).deviceWrite(), 2);
  EXPECT_EQ(view.hostRead()[kCount - 4], 2);
  EXPECT_EQ(sumOnDevice(view.section(0, 1)), 1);
  EXPECT_EQ(countsOf(view), (Counts{1, 1, 1, 1}));
}

/// What a view should hold and should have copied, kept element by element.
struct Model {
  Ints values;
  std::vector<bool> stale[2];  // on the device, on the host
  Counts counts = Counts(4);
  bool mirrored;

  void access(std::size_t side, std::size_t begin, std::size_t end, bool reads, bool writes) {
    bool inRun = false;
    for (std::size_t i = begin; i < end && mirrored; ++i) {
      const bool copies = reads && stale[side][i];
      counts[side] += copies && !inRun ? 1 : 0;
      counts[2 + side] += copies ? 1 : 0;
      inRun = copies;
      stale[side][i] = false;
      if (writes) stale[1 - side][i] = true;
    }
  }
};

/// Returns a digest of what it read, and writes values that depend on it.
__host__ __device__ int work(Span<int> values, bool reads, bool writes, int step) {
  int digest = step;
  for (int& value : values) {
    digest = ((31 * digest) + (reads ? value : 1)) % 1'000'003;
    if (writes) value = digest;
  }
  return digest;
}

__global__ void workOnDevice(Span<int> values, bool reads, bool writes, int step, int* digests) {
  digests[step] = work(values, reads, writes, step);
}

Span<int> unconst(Span<const int> span) { return {const_cast<int*>(span.data()), span.size()}; }

/// Random accesses from the host and five streams. `wrapped` is the view's data, if it has any.
void expectModelled(ArrayView<int> view, Span<int> wrapped, unsigned seed) {
  SCOPED_TRACE(seed);
  const int steps = kLight ? 300 : 2000;
  const std::size_t size = view.size();
  const Stream unowned = Stream::nonBlocking();
  const votive::StreamRef streams[] = {nullptr, Stream(), Stream::nonBlocking(),
                                       Stream::nonBlocking(), cudaStream_t{unowned}};
  Model model{Ints(size),
              {std::vector(size, !wrapped.empty()), std::vector(size, false)},
              Counts(4),
              !view.isShared()};
  const DeviceArray<int> digests(steps);
  Ints expected(steps);

  std::mt19937 random(seed);
  for (int step = 0; step < steps; ++step) {
    const std::size_t begin = random() % size;
    const std::size_t count = random() % (std::min(size - begin, 1 + (random() % size)) + 1);
    const ArrayView<int> part = view.section(begin, count);
    const auto intent = 1 + (random() % 3);
    const bool reads = intent != 2;
    const bool writes = intent != 1;
    const int digest = work({model.values.data() + begin, count}, reads, writes, step);

    if (random() % 4 != 0) {
      const votive::StreamRef& stream = streams[random() % 5];
      if (random() % 2 == 0 && !votive::kSimulated) {
        votive::launch({1, 1, 0, stream.get()}, spin<>, 200'000);
      }
      const Span<int> span = !writes ? unconst(part.deviceRead(stream))
                             : reads ? part.deviceReadWrite(stream)
                                     : part.deviceWrite(stream);
      votive::launch({1, 1, 0, stream.get()}, workOnDevice, span, reads, writes, step,
                     digests.data());
      expected[static_cast<std::size_t>(step)] = digest;
      model.access(0, begin, begin + count, reads, writes);
    } else if (!wrapped.empty() && random() % 3 == 0) {
      part.synchronize();
      ASSERT_EQ(work(wrapped.subspan(begin, count), reads, writes, step), digest) << step;
      if (writes) part.refresh();
      model.access(1, begin, begin + count, true, writes);
    } else {
      const Span<int> span = !writes ? unconst(part.hostRead())
                             : reads ? part.hostReadWrite()
                                     : part.hostWrite();
      ASSERT_EQ(work(span, reads, writes, step), digest) << step;
      model.access(1, begin, begin + count, reads, writes);
    }
    ASSERT_EQ(countsOf(view), model.counts) << step;
  }

  if (!wrapped.empty()) view = {};
  EXPECT_EQ(valuesIn(view.empty() ? wrapped : view.hostRead()), model.values);
  votive::synchronize();
  EXPECT_EQ(toHost(digests), expected);
}

TEST_F(Views, AgreeWithAModel) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const std::size_t size = std::size_t{3} << (2 * seed);
    const votive::SmartArray<int> pageable(size);
    const votive::SmartArray<int> pinned(size, votive::pinned);
    expectModelled(ArrayView<int>(pageable, AccessType::none), pageable, seed);
    expectModelled(ArrayView<int>(pinned), pinned, 10 + seed);
    expectModelled(ArrayView<int>(size, AccessType::none, votive::pinned), {}, 20 + seed);
    expectModelled(ArrayView<int>(size, AccessType::readWrite), {}, 30 + seed);
  }
}

using Profiler = DeviceTest;

TEST_F(Profiler, RecommendsTheFasterOfItsFigures) {
  if (!votive::DeviceInfo().supportsCpuSharedMemory()) GTEST_SKIP() << "this device cannot share";
  for (const AccessType host : {AccessType::read, AccessType::write, AccessType::readWrite}) {
    const votive::MemoryProfile profile = votive::profileMemory({1001, host, 2, 7}, 1);
    const double shared = profile.sharedSeconds.value_or(0);
    EXPECT_GT(std::min(profile.copySeconds, shared), 0);
    EXPECT_EQ(profile.recommended, shared < profile.copySeconds ? host : AccessType::none);
  }
  EXPECT_TRUE(contains(errorOf([] { votive::profileMemory({3}); }), "at least 4 bytes"));
  EXPECT_TRUE(contains(errorOf([] { votive::profileMemory({4, AccessType::none}); }),
                       "must be read, write or readWrite"));
}

TEST_F(Profiler, RunsTheUsersRoundOnBothKinds) {
  if (!votive::DeviceInfo().supportsCpuSharedMemory()) GTEST_SKIP() << "this device cannot share";
  std::vector<bool> shared;
  const auto round = [&](const ArrayView<int>& view) { shared.push_back(view.isShared()); };
  votive::profileMemory<int>(5, AccessType::read, round, 2);
  EXPECT_EQ(shared, (std::vector{false, false, false, true, true, true}));
}

}  // namespace
}  // namespace test
