// Which memory instructions the chip and the compiler have.
#pragma once

#include <votive/detail/arch/target.cuh>

/// The version of nvcc or NVRTC, as 1209 for 12.9. Other compilers have none.
#if defined(__CUDACC_VER_MAJOR__) && (defined(__NVCC__) || defined(__CUDACC_RTC__))
#define VOTIVE_DETAIL_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#else
#define VOTIVE_DETAIL_NVCC 0
#endif

/// Whether an asm statement can take parts of its text from constants, by the "C" constraint.
#if defined(__CUDA_ARCH__) && VOTIVE_DETAIL_NVCC >= 1205
#define VOTIVE_DETAIL_COMPOSES_PTX 1
#else
#define VOTIVE_DETAIL_COMPOSES_PTX 0
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A host pass knows no chip. It claims every feature, and leaves refusals to the device passes.
template <int Arch, int Nvcc = 0>
inline constexpr bool kAvailableFrom =
    VOTIVE_DETAIL_ARCH == 0 ||
    (VOTIVE_DETAIL_ARCH >= Arch && (VOTIVE_DETAIL_NVCC == 0 || VOTIVE_DETAIL_NVCC >= Nvcc));

inline constexpr bool kHasSystemAtomics = kAvailableFrom<600>;
inline constexpr bool kHasDoubleAdd = kAvailableFrom<600>;
inline constexpr bool kHasOrders = kAvailableFrom<700>;
inline constexpr bool kHasShortCompareAndSwap = kAvailableFrom<700>;
inline constexpr bool kHasHalfAdd = kAvailableFrom<700>;
inline constexpr bool kHasL1Priorities = kAvailableFrom<700>;
inline constexpr bool kHasL2Policies = kAvailableFrom<800>;
inline constexpr bool kHasClusters = kAvailableFrom<900>;
inline constexpr bool kHasVectorAdds = kAvailableFrom<900, 1202>;
inline constexpr bool kHasOneWayFences = kAvailableFrom<900, 1208>;

inline constexpr std::size_t kWidestPrefetchBytes = kAvailableFrom<800>   ? 256
                                                    : kAvailableFrom<750> ? 128
                                                                          : 0;

/// Of a load or store that has an order.
inline constexpr std::size_t kWidestOrderedBytes = kAvailableFrom<700, 1204> ? 16 : 8;

/// Of an exchange or compare-and-swap.
inline constexpr std::size_t kWidestAtomicBytes = kAvailableFrom<900, 1204> ? 16 : 8;

/// The same for host code, which learns the architecture of a kernel as it runs.
VOTIVE_HOST_DEVICE constexpr std::size_t widestAtomicBytes(int architecture) {
  return architecture >= 900 && (VOTIVE_DETAIL_NVCC == 0 || VOTIVE_DETAIL_NVCC >= 1204) ? 16 : 8;
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// The same, but in a host pass for the oldest chip that the file is compiled for.
#if VOTIVE_DETAIL_ARCH != 0
inline constexpr std::size_t kWidestAtomicBytesEverywhere = kWidestAtomicBytes;
#elif defined(__CUDA_ARCH_LIST__)
inline constexpr int kArchitectures[] = {__CUDA_ARCH_LIST__};  // oldest first
inline constexpr std::size_t kWidestAtomicBytesEverywhere = widestAtomicBytes(kArchitectures[0]);
#else
inline constexpr std::size_t kWidestAtomicBytesEverywhere = 8;
#endif

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
