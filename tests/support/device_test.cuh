// The fixture of every test that runs a kernel, and arrays for its results.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>
#include <votive/votive.cuh>

#if defined(VOTIVE_SIMULATOR) && VOTIVE_SIM_FINDS_RACES
/// Idle fibers look like running threads, for which ThreadSanitizer would wait a second at exit.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::used]] inline const char* __tsan_default_options() { return "atexit_sleep_ms=0"; }
#endif

namespace test {

/// Whether ThreadSanitizer watches the simulator, which makes large launches very slow.
#if defined(VOTIVE_SIMULATOR)
inline constexpr bool kFindsRaces = votive::sim::kFindsRaces;
#else
inline constexpr bool kFindsRaces = false;
#endif

inline bool isSwitchedOn(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string(value) == "1";
}

/// Whether kernels are too slow for the full workloads: in the simulator, and on a GPU with -G or
/// under compute-sanitizer, for which VOTIVE_LIGHT_TESTS=1 is set.
inline const bool kLight = votive::kSimulated || isSwitchedOn("VOTIVE_LIGHT_TESTS");

template <class T>
using DeviceArray = votive::SmartArray<T, votive::CudaHostDeviceType::DEVICE>;

/// Without a GPU, a CUDA build skips the test, or fails it under VOTIVE_REQUIRE_GPU=1.
class DeviceTest : public ::testing::Test {
 protected:
  void SetUp() override {
    static const std::string kProblem = findProblem();
    if (kProblem.empty()) return;
    if (isSwitchedOn("VOTIVE_REQUIRE_GPU")) FAIL() << kProblem;
    GTEST_SKIP() << kProblem;
  }

 private:
  static std::string findProblem() {
    try {
      votive::deviceName();
      return "";
    } catch (const votive::Error& error) {
      return error.what();
    }
  }
};

template <class T>
DeviceArray<T> toDevice(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

template <class T>
std::vector<T> toHost(const DeviceArray<T>& array) {
  const votive::SmartArray<T> host = array;
  return {host.begin(), host.end()};
}

/// Launches `kernel(results, arguments...)` with `count` value-initialised results, and returns
/// them.
template <class T, class... Parameters, class... Arguments>
std::vector<T> resultsOf(std::size_t count, const votive::LaunchConfig& config,
                         void (*kernel)(T*, Parameters...), const Arguments&... arguments) {
  const DeviceArray<T> results(count);
  votive::launch(config, kernel, results.data(), arguments...);
  return toHost(results);
}

template <class T, class... Parameters, class... Arguments>
T resultOf(const votive::LaunchConfig& config, void (*kernel)(T*, Parameters...),
           const Arguments&... arguments) {
  return resultsOf(1, config, kernel, arguments...).front();
}

/// The message of the Error that `work` throws.
template <class Work>
std::string errorOf(Work work) {
  try {
    work();
  } catch (const votive::Error& error) {
    return error.what();
  }
  return "no error";
}

inline ::testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

#if defined(__CUDACC__) || defined(VOTIVE_SIMULATOR)

__device__ inline unsigned rank() {
  return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
}

__device__ inline unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }

#endif

}  // namespace test
