// Each host call takes each kind of stream, and puts its work there.

#include <type_traits>
#include <votive/algorithm/combine_by_key.cuh>
#include <votive/algorithm/stencil.cuh>

#include "interop/common.cuh"
#include "support/slow_work.cuh"

#if defined(__CUDACC__)
#include <cuda/stream_ref>
#endif

namespace test {
namespace {

// Programs pass these to CUDA's calls, also by address.
static_assert(std::is_same_v<decltype(votive::LaunchConfig::stream), cudaStream_t>);
static_assert(std::is_same_v<decltype(votive::CombineOptions::stream), cudaStream_t>);
static_assert(std::is_aggregate_v<votive::CombineOptions>);
static_assert(votive::LaunchConfig(1, 1, 0, 0).stream == nullptr);  // NOLINT(modernize-use-nullptr)
static_assert(votive::LaunchConfig(1, 1, 0, {}).stream == nullptr);
static_assert(!std::is_convertible_v<int, votive::AnyStream>);

/// Like c10::cuda::CUDAStream.
struct Converts {
  cudaStream_t handle;
  operator cudaStream_t() const { return handle; }
};

#if defined(__CUDACC__)
using Gets = cuda::stream_ref;
#else
struct Gets {
  cudaStream_t handle;
  cudaStream_t get() const { return handle; }
};
#endif

class ForeignStreams : public DeviceTest {
 protected:
  /// Each step needs the one before it, and a step on the default stream would run too early.
  template <class Foreign>
  static void runChainOn() {
    const votive::Stream owner = votive::Stream::nonBlocking();
    const Foreign stream{owner};
    const DeviceArray<int> keys{0, 1, 1};
    const DeviceArray<int> sums(2);
    const votive::ArrayView<int> values(3);
    const DeviceArray<int> filtered(2, stream);
    const votive::SmartArray<int> result(2, votive::pinned);
    const votive::StreamStopWatch<> watch(stream, "", nullptr);

    delay(owner);
    votive::launch({1, 1, 0, stream}, fillSerially<>, values.deviceWrite(stream), 5);
    votive::combineByKey(keys, values.deviceRead(stream), sums, Plus{}, 0,
                         votive::CombineOptions{}.on(stream));
    votive::combineByKey(keys, values.deviceRead(stream), sums, Plus{}, 0,
                         votive::CombineOptions{nullptr, true}.on(stream));
    votive::stencil(sums, filtered, votive::radius<1>, votive::border::constant(1), AddLeft{},
                    stream);
    result.copyFromAsync(filtered, stream);
    owner.synchronize();

    EXPECT_EQ(Ints(result.begin(), result.end()), (Ints{11, 30}));
    EXPECT_GT(watch.elapsed().count(), 0);
  }
};

static_assert(std::is_same_v<decltype(&votive::Stream::borrow), votive::Stream (*)(cudaStream_t)>);

TEST_F(ForeignStreams, MayConvertToTheHandle) { runChainOn<Converts>(); }
TEST_F(ForeignStreams, MayBeAStreamRef) { runChainOn<Gets>(); }

/// Only two dimensions have a cell above.
struct Above {
  template <class Window>
  __device__ int operator()(Window at) const {
    return at(0, -1);
  }
};

TEST_F(ForeignStreams, ServeAGridThatAlsoHasASize) {
  struct Image : Grid {
    std::size_t size() const { return width() * height(); }
  };
  const DeviceArray<int> in{1, 2, 3, 4};
  const DeviceArray<int> out(4);
  votive::stencil(Image{Grid::over(in, {2, 2})}, Image{Grid::over(out, {2, 2})}, votive::radius<1>,
                  votive::border::constant(9), Above{}, Gets{cudaStream_t{}});
  EXPECT_EQ(toHost(out), (Ints{9, 9, 1, 2}));
}

TEST_F(ForeignStreams, LeaveTheOtherOptionsAlone) {
  const votive::Stream stream;
  unsigned long long counter = 0;
  const auto options = votive::CombineOptions{nullptr, true, &counter}.on(Gets{stream});
  EXPECT_EQ(options.stream, static_cast<cudaStream_t>(stream));
  EXPECT_TRUE(options.deterministic);
  EXPECT_EQ(options.rejected, &counter);
}

}  // namespace
}  // namespace test
