// The runtime calls of <votive/cuda.cuh>. A GPU runs these too, which holds the simulator to CUDA.
#include <array>
#include <numeric>
#include <vector>
#include <votive/cuda.cuh>

#include "support/device_test.cuh"
#include "support/slow_work.cuh"

namespace test {
namespace {

using RuntimeCalls = DeviceTest;
using Four = std::array<int, 4>;

#define OK(call) ASSERT_EQ(call, cudaSuccess)

void expectError(cudaError_t found, cudaError_t expected) {
  EXPECT_EQ(found, expected);
  EXPECT_EQ(cudaPeekAtLastError(), expected);
  EXPECT_EQ(cudaGetLastError(), expected);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(RuntimeErrors, HaveCudasNumbersAndWords) {
  const auto expectWords = [](cudaError_t code, int number, const char* text) {
    EXPECT_EQ(code, number);
    EXPECT_STREQ(cudaGetErrorString(code), text);
  };
  expectWords(cudaSuccess, 0, "no error");
  expectWords(cudaErrorInvalidValue, 1, "invalid argument");
  expectWords(cudaErrorMemoryAllocation, 2, "out of memory");
  expectWords(cudaErrorInvalidPitchValue, 12, "invalid pitch argument");
  expectWords(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy");
  expectWords(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable");
  expectWords(cudaErrorNoDevice, 100, "no CUDA-capable device is detected");
  expectWords(cudaErrorInvalidDevice, 101, "invalid device ordinal");
  expectWords(cudaErrorInvalidResourceHandle, 400, "invalid resource handle");
  expectWords(cudaErrorNotReady, 600, "device not ready");
  expectWords(cudaErrorLaunchFailure, 719, "unspecified launch failure");
  expectWords(cudaErrorUnknown, 999, "unknown error");
  EXPECT_STREQ(cudaGetErrorName(cudaErrorNoDevice), "cudaErrorNoDevice");
}

TEST_F(RuntimeCalls, AllocateCopyAndFill) {
  int* first = nullptr;
  void* second = nullptr;
  OK(cudaMalloc(&first, sizeof(Four)));
  OK(cudaMalloc(&second, sizeof(Four)));
  Four host{1, 2, 3, 4};
  OK(cudaMemcpy(first, host.data(), sizeof(host), cudaMemcpyHostToDevice));
  OK(cudaMemset(first + 1, 0x101, sizeof(int)));
  fill({first + 2, 1}, 7);
  OK(cudaMemcpy(second, first, sizeof(host), cudaMemcpyDeviceToDevice));
  OK(cudaMemcpy(host.data(), second, sizeof(host), cudaMemcpyDefault));
  EXPECT_EQ(host, (Four{1, 0x01010101, 7, 4}));
  OK(cudaMemcpy(first, host.data(), 0, cudaMemcpyHostToDevice));
  OK(cudaFree(first));
  OK(cudaFree(second));
  OK(cudaFree(nullptr));
}

TEST_F(RuntimeCalls, CopyPitchedRows) {
  char* image = nullptr;
  std::size_t pitch = 0;
  OK(cudaMallocPitch(&image, &pitch, 3, 2));
  EXPECT_EQ(pitch, 512U);
  OK(cudaMemcpy2D(image, pitch, "abc-def", 4, 3, 2, cudaMemcpyHostToDevice));
  char back[] = "......";
  OK(cudaMemcpy2D(back, 3, image + 1, pitch, 2, 2, cudaMemcpyDeviceToHost));
  EXPECT_STREQ(back, "bc.ef.");
  expectError(cudaMemcpy2D(back, 2, image, pitch, 3, 2, cudaMemcpyDeviceToHost),
              cudaErrorInvalidPitchValue);
  OK(cudaFree(image));
}

__constant__ int weights[4];
__device__ int weighed;

__global__ void weigh() { weighed = weights[2] * weights[3]; }

TEST_F(RuntimeCalls, CopyToAndFromSymbols) {
  const int two[] = {6, 7};
  OK(cudaMemcpyToSymbol(weights, two, sizeof(two), sizeof(two)));
  votive::launch({1, 1}, weigh);
  int product = 0;
  OK(cudaMemcpyFromSymbol(&product, weighed, sizeof(product)));
  EXPECT_EQ(product, 42);
  expectError(cudaMemcpyToSymbol(weights, two, sizeof(two), 12), cudaErrorInvalidValue);
}

TEST_F(RuntimeCalls, ShareManagedAndMappedMemory) {
  int* managed = nullptr;
  int* pinned = nullptr;
  int* mapped = nullptr;
  OK(cudaMallocManaged(&managed, sizeof(Four)));
  OK(cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  std::iota(managed, managed + 4, 1);
  sum({managed, 4}, {mapped, 1});
  OK(cudaDeviceSynchronize());
  EXPECT_EQ(*pinned, 10);
  OK(cudaFree(managed));
  OK(cudaFreeHost(pinned));
}

TEST_F(RuntimeCalls, AnEventOrdersTwoStreams) {
  cudaStream_t producer = nullptr;
  cudaStream_t consumer = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t filled = nullptr;
  int* values = nullptr;
  int* pinned = nullptr;
  OK(cudaStreamCreate(&producer));
  OK(cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&filled));
  OK(cudaMallocHost(&pinned, sizeof(Four)));
  OK(cudaMallocAsync(&values, sizeof(Four), producer));

  OK(cudaEventRecord(start, producer));
  delay(producer);
  OK(cudaMemsetAsync(values, 0, sizeof(Four), producer));
  fill({values, 3}, 5, producer);
  OK(cudaEventRecord(filled, producer));
  OK(cudaStreamWaitEvent(consumer, filled));
  OK(cudaMemcpyAsync(pinned, values, sizeof(Four), cudaMemcpyDeviceToHost, consumer));
  OK(cudaFreeAsync(values, consumer));
  while (cudaStreamQuery(consumer) == cudaErrorNotReady) {
  }
  EXPECT_EQ((Four{pinned[0], pinned[1], pinned[2], pinned[3]}), (Four{5, 5, 5, 0}));

  float milliseconds = 0;
  OK(cudaEventQuery(filled));
  OK(cudaEventElapsedTime(&milliseconds, start, filled));
  EXPECT_GT(milliseconds, 0);
  for (cudaEvent_t event : {start, filled}) OK(cudaEventDestroy(event));
  for (cudaStream_t stream : {producer, consumer}) OK(cudaStreamDestroy(stream));
  OK(cudaFreeHost(pinned));
}

TEST_F(RuntimeCalls, PageableMemoryIsDoneWithOnReturn) {
  const votive::Stream stream;
  const DeviceArray<int> values(4);
  Four host{1, 2, 3, 4};
  delay(stream);
  OK(cudaMemcpyAsync(values.data(), host.data(), sizeof(host), cudaMemcpyHostToDevice, stream));
  host = {};
  OK(cudaMemcpyAsync(host.data(), values.data(), sizeof(host), cudaMemcpyDeviceToHost, stream));
  EXPECT_EQ(host, (Four{1, 2, 3, 4}));
  OK(cudaStreamSynchronize(stream));
}

TEST_F(RuntimeCalls, DescribeTheDevice) {
  int count = 0;
  int device = -1;
  cudaDeviceProp properties{};
  OK(cudaGetDeviceCount(&count));
  OK(cudaGetDevice(&device));
  OK(cudaSetDevice(device));
  OK(cudaGetDeviceProperties(&properties, device));
  const votive::DeviceInfo info;
  EXPECT_EQ(properties.name, info.name);
  EXPECT_EQ(properties.major, info.computeMajor);
  EXPECT_EQ(properties.multiProcessorCount, info.multiprocessors);
  EXPECT_EQ(properties.sharedMemPerBlock, 48U << 10);
  EXPECT_EQ(properties.sharedMemPerBlockOptin, info.sharedBytesPerBlock);
  EXPECT_EQ(properties.maxThreadsDim[2], 64);
  EXPECT_EQ(properties.maxGridSize[0], INT_MAX);
  EXPECT_EQ(properties.maxGridSize[1], 65535);
  const auto attribute = [=](cudaDeviceAttr name) {
    int value = -1;
    EXPECT_EQ(cudaDeviceGetAttribute(&value, name, device), cudaSuccess);
    return value;
  };
  EXPECT_EQ(attribute(cudaDevAttrMultiProcessorCount), info.multiprocessors);
  EXPECT_EQ(attribute(cudaDevAttrComputeCapabilityMinor), info.computeMinor);
  EXPECT_EQ(attribute(cudaDevAttrMaxSharedMemoryPerBlock), 48 << 10);
  expectError(cudaDeviceGetAttribute(&count, cudaDevAttrWarpSize, count), cudaErrorInvalidDevice);
  std::size_t free = 0;
  std::size_t total = 0;
  OK(cudaMemGetInfo(&free, &total));
  EXPECT_LE(free, total);
  EXPECT_EQ(total, properties.totalGlobalMem);
  expectError(cudaSetDevice(count), cudaErrorInvalidDevice);
}

TEST_F(RuntimeCalls, RefuseBadArguments) {
  int* values = nullptr;
  expectError(cudaMalloc(&values, std::size_t{1} << 50), cudaErrorMemoryAllocation);
  OK(cudaMalloc(&values, sizeof(Four)));
  std::vector<char> large(4 << 20);
  expectError(cudaMemcpy(values, large.data(), large.size(), cudaMemcpyHostToDevice),
              cudaErrorInvalidValue);
  expectError(cudaMemset(values, 0, large.size()), cudaErrorInvalidValue);
  expectError(cudaMemcpy(nullptr, values, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  expectError(cudaFree(values + 1), cudaErrorInvalidValue);
  OK(cudaFree(values));

  cudaEvent_t untimed = nullptr;
  float milliseconds = 0;
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  OK(cudaEventRecord(untimed));
  OK(cudaEventSynchronize(untimed));
  expectError(cudaEventElapsedTime(&milliseconds, untimed, untimed),
              cudaErrorInvalidResourceHandle);
  OK(cudaEventDestroy(untimed));
}

#if defined(VOTIVE_SIMULATOR)

__global__ void stop() { __trap(); }

TEST_F(RuntimeCalls, ShowAMissingWaitAndAFailedKernel) {
  const votive::Stream stream;
  cudaEvent_t event = nullptr;
  float milliseconds = 0;
  OK(cudaEventCreate(&event));
  votive::launch({1, 1, 0, stream}, stop);
  OK(cudaEventRecord(event, stream));
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, event, event), cudaErrorNotReady);
  ::testing::internal::CaptureStderr();
  expectError(cudaEventSynchronize(event), cudaErrorLaunchFailure);
  EXPECT_TRUE(contains(::testing::internal::GetCapturedStderr(), "__trap"));
  OK(cudaEventDestroy(event));
}

TEST_F(RuntimeCalls, AResetWaits) {
  const votive::Stream stream;
  int* value = nullptr;
  OK(cudaMallocHost(&value, sizeof(int)));
  fill({value, 1}, 7, stream);
  OK(cudaDeviceReset());
  EXPECT_EQ(*value, 7);
  OK(cudaFreeHost(value));
}

TEST_F(RuntimeCalls, ReportSimulatedFaults) {
  int* value = nullptr;
  votive::sim::failAllocation(1);
  expectError(cudaMalloc(&value, 4), cudaErrorMemoryAllocation);
  int one = 1;
  OK(cudaMalloc(&value, 4));
  votive::sim::failCopy(1);
  expectError(cudaMemcpy(&one, value, 4, cudaMemcpyDeviceToHost), cudaErrorUnknown);
  expectError(cudaMemcpy(&one, value, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(one, 1);
  OK(cudaFree(value));
  expectError(cudaFree(value), cudaErrorInvalidValue);

  votive::sim::setDevices({});
  expectError(cudaMalloc(&value, 4), cudaErrorNoDevice);
  votive::sim::setDevices();
}

#endif

}  // namespace
}  // namespace test
