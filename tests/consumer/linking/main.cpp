// Each copy of calls.cu keeps its own default stream and its own CUDA runtime.
#include <dlfcn.h>

#include "calls.cuh"
#include "support/device_test.cuh"

namespace test {
namespace {

constexpr int kCells = Calls::kSide * Calls::kSide;

class Linking : public DeviceTest {
 protected:
  struct Arrays {
    Calls::Array in{Calls::Array(kCells)};
    Calls::Array shifted{Calls::Array(kCells)};
    Calls::Array table{Calls::Array(20'000)};

    void queue(const Calls& calls) const {
      calls.fillSlowly(in, 3);
      calls.shift(in, shifted);
      for (const bool deterministic : {false, true})
        calls.addByValue(shifted, table, deterministic);
    }

    int total() const { return table.getToHost(3); }
  };

  static constexpr int kTotal = 2 * 3 * kCells;

  static void expectRightResults(const Calls& calls) {
    const Arrays arrays;
    arrays.queue(calls);
    EXPECT_EQ(arrays.total(), kTotal);
    EXPECT_EQ(calls.readBack(7), 7);
  }

  /// While this thread's own stream captures, CUDA refuses work on the legacy stream.
  template <class Work>
  static std::string errorInCapture(cudaGraph_t& graph, Work work) {
    EXPECT_EQ(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal),
              cudaSuccess);
    std::string error = errorOf(work);
    if (cudaStreamEndCapture(cudaStreamPerThread, &graph) != cudaSuccess) cudaGetLastError();
    return error;
  }
};

TEST_F(Linking, ArraysFollowTheWorkOfEitherFile) {
  expectRightResults(*legacyCalls());
  expectRightResults(*perThreadCalls());
}

TEST_F(Linking, ThePerThreadFileUsesTheThreadsStream) {
  const Arrays arrays;
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(errorInCapture(graph, [&] { arrays.queue(*perThreadCalls()); }), "no error");
  EXPECT_EQ(arrays.total(), 0);

  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph, 0), cudaSuccess);
  ASSERT_EQ(cudaGraphLaunch(runnable, cudaStreamPerThread), cudaSuccess);
  EXPECT_EQ(arrays.total(), kTotal);
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}

TEST_F(Linking, TheLegacyFileUsesTheLegacyStream) {
  const Arrays arrays;
  const Calls& calls = *legacyCalls();
  arrays.queue(calls);
  cudaGraph_t graph = nullptr;
  EXPECT_TRUE(
      contains(errorInCapture(graph, [&] { calls.fillSlowly(arrays.in, 1); }), "StreamCapture"));
  EXPECT_TRUE(contains(errorInCapture(graph, [&] { calls.shift(arrays.in, arrays.shifted); }),
                       "StreamCapture"));
}

/// With RTLD_GLOBAL, the second library's calls of exported functions go to the first.
TEST_F(Linking, EachSharedLibraryUsesItsOwnRuntime) {
  for (const char* name : {"libone_runtime.so", "libanother_runtime.so"}) {
    SCOPED_TRACE(name);
    void* const library = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
    ASSERT_NE(library, nullptr) << dlerror();
    expectRightResults(*reinterpret_cast<decltype(&legacyCalls)>(dlsym(library, "legacyCalls"))());
  }
}

}  // namespace
}  // namespace test
