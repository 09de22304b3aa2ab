// The CUDA runtime's calls about kernels on the simulator: attributes, occupancy and cooperative
// launches. Attributes are checked and kept, but a launch needs none. Registers and static sizes
// read as 0.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <votive/detail/sim/engine/grid_barrier.cuh>
#include <votive/detail/sim/runtime/cuda_devices.cuh>
#include <votive/runtime/launch.cuh>

#include <votive/detail/util/hide_macros.cuh>

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names

struct cudaFuncAttributes {
  std::size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9
};

enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};

// NOLINTEND(readability-identifier-naming)

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

template <class Function>
RuntimeCall callAbout(const char* name, Function* kernel) {
  return RuntimeCall(name).needDevice().require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
}

/// A kernel's attributes on the current device, which are this thread's while it lives.
class Attributes {
 public:
  template <class Function>
  explicit Attributes(Function* kernel) : kernel_(reinterpret_cast<const void*>(kernel)) {}

  cudaFuncAttributes& get() const {
    static auto& all = *new std::map<std::pair<int, const void*>, cudaFuncAttributes>;
    constexpr int kVersion = VOTIVE_DETAIL_ARCH / 10;
    const cudaFuncAttributes initial{0, 0, 0, kMostThreads, 0, kVersion, kVersion, 48 << 10, -1};
    return all.try_emplace({chosenDevice, kernel_}, initial).first->second;
  }

 private:
  static inline std::mutex mutex;

  std::lock_guard<std::mutex> lock_{mutex};
  const void* kernel_;
};

/// The resident blocks, shared out among the multiprocessors. So the usual product of the two is a
/// grid that can pass a barrier.
inline int blocksPerMultiprocessor(const char* call, int threads, std::size_t sharedBytes) {
  const sim::Device& device = simulatedDevice(call, chosenDevice);
  if (threads > int{kMostThreads} || sharedBytes > device.sharedBytesPerBlock) return 0;
  return maxOf(checkedOptions().residentBlocks / maxOf(device.multiprocessors, 1), 1);
}

template <class... Parameters, std::size_t... Places>
void launchWith(const LaunchConfig& config, void (*kernel)(Parameters...),
                [[maybe_unused]] void** arguments, std::index_sequence<Places...> /*places*/) {
  votive::launch(config, kernel, *static_cast<Parameters*>(arguments[Places])...);
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

template <class Function>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* to, Function* kernel) {
  using namespace votive::detail;
  const cudaError_t status = simulator::callAbout(__func__, kernel).require(to != nullptr);
  if (status == cudaSuccess) *to = simulator::Attributes(kernel).get();
  return status;
}

template <class Function>
cudaError_t cudaFuncSetAttribute(Function* kernel, cudaFuncAttribute attribute, int value) {
  using namespace votive::detail;
  simulator::RuntimeCall call = simulator::callAbout(__func__, kernel);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    return call.require(value >= 0).attempt(cudaErrorInvalidValue, [=](const char* name) {
      checkSharedBytes(static_cast<std::size_t>(value), mostSharedBytes(name), name);
      simulator::Attributes(kernel).get().maxDynamicSharedSizeBytes = value;
    });
  }
  call.require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 &&
               value <= 100);
  if (call == cudaSuccess) simulator::Attributes(kernel).get().preferredShmemCarveout = value;
  return call;
}

/// The simulator has no caches.
template <class Function>
cudaError_t cudaFuncSetCacheConfig(Function* kernel, cudaFuncCache /*preference*/) {
  return votive::detail::simulator::callAbout(__func__, kernel);
}

template <class Function>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Function* kernel,
                                                          int threads, std::size_t sharedBytes) {
  using namespace votive::detail;
  return simulator::callAbout(__func__, kernel)
      .require(blocks != nullptr && threads > 0)
      .attempt(cudaErrorInvalidValue, [=](const char* call) {
        *blocks = simulator::blocksPerMultiprocessor(call, threads, sharedBytes);
      });
}

template <class Function>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Function* kernel,
                                               std::size_t sharedBytes = 0, int mostThreads = 0) {
  using namespace votive::detail;
  return simulator::callAbout(__func__, kernel)
      .require(blocks != nullptr && threads != nullptr && mostThreads >= 0)
      .attempt(cudaErrorInvalidValue, [=](const char* call) {
        constexpr int kMost = simulator::kMostThreads;
        const int wanted = mostThreads == 0 ? kMost : minOf(mostThreads, kMost);
        const int each = simulator::blocksPerMultiprocessor(call, wanted, sharedBytes);
        *blocks = each * simulatedDevice(call, currentDevice(call)).multiprocessors;
        *threads = each != 0 ? wanted : 0;
      });
}

template <class... Parameters>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                        void** arguments, std::size_t sharedBytes = 0,
                                        cudaStream_t stream = nullptr) {
  using namespace votive::detail;
  return simulator::callAbout(__func__, kernel)
      .require(arguments != nullptr || sizeof...(Parameters) == 0)
      .needStream(stream)
      .attempt(cudaErrorInvalidValue,
               [=](const char* call) {
                 checkedGrid(grid);
                 checkedBlock(block);
                 checkSharedBytes(sharedBytes, mostSharedBytes(call), call);
               })
      .attempt(cudaErrorCooperativeLaunchTooLarge,
               [=](const char* call) {
                 const std::string refusal =
                     simulator::whyNotResident(grid, votive::sim::options());
                 if (!refusal.empty()) throw votive::Error(call, refusal);
               })
      .attempt(cudaErrorLaunchFailure, [=](const char* /*call*/) {
        simulator::launchWith({grid, block, sharedBytes, stream}, kernel, arguments,
                              std::index_sequence_for<Parameters...>{});
      });
}

template <class... Rest>
cudaError_t cudaLaunchCooperativeKernel(const void* /*kernel*/, Rest... /*rest*/) {
  static_assert(sizeof...(Rest) == 0,
                "The simulator needs the kernel's type: pass `kernel` or `(void*)kernel`, and no "
                "variable of type void*.");
  return cudaErrorInvalidDeviceFunction;
}

// Nearly every caller writes `(void*)kernel`, which loses the types of the arguments. So a leading
// cast is dropped: with one or without, CAST remains, and is pasted into a macro for nothing. So
// the argument must be `kernel` or `(void*)kernel`, with no other cast or parentheses.
#define VOTIVE_DETAIL_CAST(...) VOTIVE_DETAIL_CAST
#define VOTIVE_DETAIL_NO_VOTIVE_DETAIL_CAST
#define VOTIVE_DETAIL_PASTE_NO(...) VOTIVE_DETAIL_NO_##__VA_ARGS__
#define VOTIVE_DETAIL_DROP_CAST(...) VOTIVE_DETAIL_PASTE_NO(__VA_ARGS__)

// NOLINTNEXTLINE(readability-identifier-naming): CUDA's own name
#define cudaLaunchCooperativeKernel(...) \
  cudaLaunchCooperativeKernel(VOTIVE_DETAIL_DROP_CAST(VOTIVE_DETAIL_CAST __VA_ARGS__))

#include <votive/detail/util/restore_macros.cuh>
