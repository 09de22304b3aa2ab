// What the null stream means. A file compiled with --default-stream per-thread calls another set of
// the runtime's functions, and the linker keeps either file's copy of an inline function.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Set before `main` by each file whose default stream is the legacy one.
inline std::atomic<bool> anyFileHasLegacyStream{false};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)

/// For the code that files share. The legacy stream and a thread's own wait for each other, so the
/// legacy one serves every file.
inline cudaStream_t streamOfProgram(cudaStream_t stream) {
  const bool legacy = stream == nullptr && anyFileHasLegacyStream.load(std::memory_order_relaxed);
  return legacy ? cudaStreamLegacy : stream;
}

/// `stream`, by a handle that means the same in every file.
inline cudaStream_t streamOfThisFile(cudaStream_t stream) {
  return stream != nullptr ? stream : cudaStreamPerThread;
}

#else

inline const bool kThisFileHasLegacyStream = anyFileHasLegacyStream = true;

inline cudaStream_t streamOfProgram(cudaStream_t stream) { return stream; }

inline cudaStream_t streamOfThisFile(cudaStream_t stream) {
  return stream != nullptr ? stream : cudaStreamLegacy;
}

#endif

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
