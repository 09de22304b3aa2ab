#pragma once

#include <votive/detail/arch/tensor_copy.cuh>
#include <votive/runtime/backend.cuh>

#if !defined(VOTIVE_SIMULATOR)
#include <cuda.h>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail VOTIVE_DETAIL_UNSHARED {

#if defined(VOTIVE_SIMULATOR)

inline bool encodeTensorMap(TensorMap& map, const TensorShape& shape) {
  map.shape = shape;
  return true;
}

#else

/// Found at run time, so that programs need not link to the driver. Null if it has none.
inline decltype(&cuTensorMapEncodeTiled) findTensorMapEncoder() {
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault);
#else
  const cudaError_t status =
      cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &found, cudaEnableDefault);
#endif
  checkQuietly(status);
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found);
}

/// False if the driver or the hardware cannot take the shape.
inline bool encodeTensorMap(TensorMap& map, const TensorShape& shape) {
  // Some drivers for Blackwell encode a smaller grid with gaps wrongly, and the copy then faults.
  constexpr std::size_t kLeastBytes = 128 << 10;
  const std::size_t bytes = (shape.extents[0] * kTensorUnitBytes) +
                            ((shape.extents[1] - 1) * shape.pitches[0]) +
                            ((shape.extents[2] - 1) * shape.pitches[1]);
  if (bytes < kLeastBytes) return false;

  static const auto kEncode = findTensorMapEncoder();
  const cuuint64_t extents[] = {shape.extents[0], shape.extents[1], shape.extents[2]};
  const cuuint64_t pitches[] = {shape.pitches[0], shape.pitches[1]};
  const cuuint32_t steps[] = {1, 1, 1};
  alignas(128)
      CUtensorMap encoded;  // without /Zc:__cplusplus, MSVC gets a type that is not aligned
  const bool done =
      kEncode != nullptr &&
      kEncode(&encoded, CU_TENSOR_MAP_DATA_TYPE_UINT64, 3, const_cast<char*>(shape.base), extents,
              pitches, shape.box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
              CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
              CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
  if (done) map = bitCast<TensorMap>(encoded);
  return done;
}

#endif

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE
