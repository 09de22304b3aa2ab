// The host calls return without waiting for their stream, and can be captured in a graph.

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda/stream_ref>
#include <functional>
#include <random>
#include <thread>
#include <votive/algorithm/combine_by_key.cuh>
#include <votive/algorithm/stencil.cuh>

#include "interop/common.cuh"
#include "support/slow_work.cuh"

namespace test {
namespace {

inline void must(cudaError_t status) { votive::detail::check("the test", status); }

/// Calls on a stream, with a serial reference for an output that starts as zeros.
struct Work {
  const char* name;
  std::size_t inputs, outputs;
  std::function<void(const DeviceArray<int>&, const DeviceArray<int>&, cuda::stream_ref)> queue;
  std::function<void(const Ints&, Ints&)> reference;

  /// They also serve as keys.
  Ints randomInputs(unsigned seed) const {
    std::minstd_rand random(seed);
    Ints values(inputs);
    for (int& value : values) value = static_cast<int>(random() % outputs);
    return values;
  }

  void check(const Ints& in, const DeviceArray<int>& out) const {
    Ints expected(outputs);
    reference(in, expected);
    if (toHost(out) != expected) throw votive::Error(name, "the output is wrong");
  }
};

inline Work combining(const char* name, std::size_t keys, bool deterministic) {
  return {name, 100'000, keys,
          [=](const auto& in, const auto& out, cuda::stream_ref stream) {
            votive::combineByKey(in, in, out, Plus{}, 0,
                                 votive::CombineOptions{nullptr, deterministic}.on(stream));
          },
          [](const Ints& in, Ints& out) {
            for (const int key : in) out[key] += key;
          }};
}

struct Diagonal {
  template <class Window>
  __device__ int operator()(Window at) const {
    return at(1, 1) - at(0, 0);
  }
};

inline Work filtering(const char* name, std::size_t width) {
  constexpr std::size_t kHeight = 300;
  return {name, width * kHeight, width * kHeight,
          [=](const auto& in, const auto& out, cuda::stream_ref stream) {
            votive::stencil(Grid::over(in, {width, kHeight}), Grid::over(out, {width, kHeight}),
                            votive::radius<1>, votive::border::wrap, Diagonal{}, stream);
          },
          [=](const Ints& in, Ints& out) {
            for (std::size_t i = 0; i < in.size(); ++i) {
              out[i] = in[((i / width + 1) % kHeight * width) + ((i + 1) % width)] - in[i];
            }
          }};
}

static __global__ void addReversed(votive::Span<const int> in, votive::Span<int> out) {
  int* const staged = votive::dynamicShared<int>();
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] += staged[blockDim.x - 1 - threadIdx.x];
}

inline Work launching(const char* name) {
  return {name, 64, 64,
          [](const auto& in, const auto& out, cuda::stream_ref stream) {
            votive::launch({1, 64, votive::DeviceInfo().sharedBytesPerBlock, stream}, addReversed,
                           in, out);
          },
          [](const Ints& in, Ints& out) { out.assign(in.rbegin(), in.rend()); }};
}

/// The same by way of an array that is made, copied and dropped on the stream.
inline Work throughArray(const char* name, Work work) {
  work.name = name;
  work.queue = [queue = work.queue](const auto& in, const auto& out, cuda::stream_ref stream) {
    const DeviceArray<int> between(out.size(), stream);
    queue(in, between, stream);
    out.copyFromAsync(between, stream);
  };
  return work;
}

inline std::vector<Work> everyWork() {
  return {launching("launch with all shared memory"),
          combining("combineByKey, small table", 7, false),
          combining("combineByKey, table beyond 48 KiB", 15'000, false),
          combining("combineByKey, large table", 1'000'000, false),
          combining("combineByKey, deterministic", 1'000'000, true),
          filtering("stencil on aligned rows, for TMA", 2048),
          filtering("stencil on unaligned rows", 2047),
          throughArray("stencil into a new array", filtering("", 2048)),
          throughArray("combineByKey into a new array", combining("", 7, false))};
}

/// Captures in the strictest mode.
class Graph {
 public:
  template <class Calls>
  Graph(cudaStream_t stream, Calls calls) {
    must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const std::string error = errorOf(calls);
    const cudaError_t status = cudaStreamEndCapture(stream, &graph_);
    if (error != "no error") throw votive::Error("the capture", error);
    must(status);
    must(cudaGraphInstantiate(&runnable_, graph_));
  }

  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  ~Graph() {
    cudaGraphExecDestroy(runnable_);
    cudaGraphDestroy(graph_);
  }

  void replay(const votive::Stream& stream) const {
    must(cudaGraphLaunch(runnable_, stream));
    stream.synchronize();
  }

 private:
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

/// The stream is a blocking one, so that any use of the default stream spoils the capture.
inline void captureAndReplay(const Work& work) {
  const votive::Stream stream;
  const DeviceArray<int> in(work.inputs);
  const DeviceArray<int> out(work.outputs);
  const Graph graph(stream, [&] { work.queue(in, out, cuda::stream_ref(stream)); });
  for (const unsigned seed : {1, 2}) {
    const Ints values = work.randomInputs(seed);
    in.copyFrom(values);
    out.copyFrom(Ints(work.outputs));
    graph.replay(stream);
    work.check(values, out);
  }
}

using Graphs = DeviceTest;
using GraphsDeathTest = DeviceTest;

TEST_F(Graphs, ReplayEachCallOnNewInput) {
  for (const Work& work : everyWork()) {
    EXPECT_EQ(errorOf([&] { captureAndReplay(work); }), "no error") << work.name;
  }
}

/// Each in a new process, which has no pool yet and has loaded no kernel.
TEST_F(GraphsDeathTest, MayHoldTheFirstCallOfAProcess) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  for (const Work& work : everyWork()) {
    const auto report = [&] {
      std::fputs(errorOf([&] { captureAndReplay(work); }).c_str(), stderr);
      std::exit(0);
    };
    EXPECT_EXIT(report(), ::testing::ExitedWithCode(0), "no error") << work.name;
  }
}

TEST_F(Graphs, OutlastTheRefusalsOfViewsAndStopWatches) {
  const votive::Stream stream;
  const votive::ArrayView<int> view(1);
  const votive::StreamStopWatch<> watch(stream, "", nullptr);
  const DeviceArray<int> out(1);
  const Graph graph(stream, [&] {
    EXPECT_TRUE(contains(errorOf([&] { view.deviceRead(stream); }), "is capturing a graph"));
    EXPECT_TRUE(contains(errorOf([&] { watch.elapsed(); }), "is capturing a graph"));
    fill(out, 3, stream);
  });
  graph.replay(stream);
  EXPECT_EQ(toHost(out), Ints{3});
}

/// The stream is not a blocking one, so that this thread may still use the default stream.
TEST_F(Graphs, OfAnotherThreadAndOurCallsBothGoOn) {
  const votive::Stream captured = votive::Stream::nonBlocking();
  const votive::Stream stream;
  const DeviceArray<int> mark(1);
  for (const Work& work : everyWork()) {
    const Ints values = work.randomInputs(4);
    DeviceArray<int> in;
    DeviceArray<int> out;
    const auto useAnotherStream = [&] {
      in = toDevice(values);
      out = DeviceArray<int>(work.outputs);
      work.queue(in, out, cuda::stream_ref(stream));
      stream.synchronize();
      work.check(values, out);
    };
    const auto capture = [&] {
      const Graph graph(captured, [&] {
        fill(mark, values[0], captured);
        std::thread([&] { EXPECT_EQ(errorOf(useAnotherStream), "no error") << work.name; }).join();
      });
      graph.replay(captured);
    };
    EXPECT_EQ(errorOf(capture), "no error") << work.name;
    EXPECT_EQ(toHost(mark), Ints{values[0]}) << work.name;
  }
}

TEST_F(Graphs, OfAnotherThreadOutlastCopiesOfPinnedMemory) {
  const votive::Stream captured = votive::Stream::nonBlocking();
  const votive::Stream stream;
  const DeviceArray<int> mark(1);
  const DeviceArray<int> between(1);
  const votive::HostArray<int> from(1, votive::pinned);
  const votive::HostArray<int> to(1, votive::pinned);
  from[0] = 7;
  const auto upAndDown = [&] {
    between.copyFromAsync(from, stream);
    to.copyFromAsync(between, stream);
    stream.synchronize();
  };
  const Graph graph(captured, [&] {
    fill(mark, 3, captured);
    std::thread([&] { EXPECT_EQ(errorOf(upAndDown), "no error"); }).join();
  });
  graph.replay(captured);
  EXPECT_EQ(toHost(mark), Ints{3});
  EXPECT_EQ(to[0], 7);
}

/// Holds up a stream until it is opened, or for two seconds.
struct Gate {
  std::atomic<bool> open{false};
  std::atomic<bool> gaveUp{false};

  static void hold(void* address) {
    Gate& gate = *static_cast<Gate*>(address);
    for (int i = 0; i < 2000 && !gate.open; ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    gate.gaveUp = !gate.open;
  }
};

using HostCalls = DeviceTest;

TEST_F(HostCalls, NeitherReportNorClearAnEarlierError) {
  const votive::Stream created;
  for (cudaStream_t stream : {cudaStream_t{created}, cudaStreamPerThread, cudaStream_t{}}) {
    for (const Work& work : everyWork()) {
      ASSERT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
      const auto run = [&] {
        const Ints values = work.randomInputs(5);
        const DeviceArray<int> in = toDevice(values);
        const DeviceArray<int> out(work.outputs);
        work.queue(in, out, cuda::stream_ref(stream));
        work.check(values, out);
      };
      EXPECT_EQ(errorOf(run), "no error") << work.name;
      EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice) << work.name;
    }
  }
}

TEST_F(HostCalls, ReturnWhileTheirStreamIsHeldUp) {
  const votive::Stream stream;
  for (const Work& work : everyWork()) {
    const Ints values = work.randomInputs(3);
    const DeviceArray<int> in = toDevice(values);
    const DeviceArray<int> out(work.outputs);
    work.queue(in, out, cuda::stream_ref(stream));  // loading a kernel may wait for the device
    out.copyFrom(Ints(work.outputs));

    Gate gate;
    must(cudaLaunchHostFunc(stream, Gate::hold, &gate));
    EXPECT_EQ(errorOf([&] { work.queue(in, out, cuda::stream_ref(stream)); }), "no error");
    gate.open = true;
    stream.synchronize();
    EXPECT_FALSE(gate.gaveUp) << work.name;
    EXPECT_EQ(errorOf([&] { work.check(values, out); }), "no error");
  }
}

}  // namespace
}  // namespace test
