// The tensor memory accelerator (TMA) of sm_90, with which one thread copies a whole box of a grid
// to shared memory.
#pragma once

#include <votive/detail/arch/block.cuh>
#include <votive/detail/arch/memory_features.cuh>
#include <votive/detail/arch/target.cuh>

/// A TensorMap must be read where it lies, among the kernel's parameters. clang before 20 ignores
/// __grid_constant__ and reads a copy in local memory, so it gets no TMA.
#if defined(__CUDA__) && defined(__clang__) && __clang_major__ < 20
#define VOTIVE_DETAIL_HAS_GRID_CONSTANT 0
#else
#define VOTIVE_DETAIL_HAS_GRID_CONSTANT 1
#endif

/// For a kernel's parameter that holds a TensorMap.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && VOTIVE_DETAIL_HAS_GRID_CONSTANT
#define VOTIVE_DETAIL_GRID_CONSTANT __grid_constant__
#else
#define VOTIVE_DETAIL_GRID_CONSTANT
#endif

/// PTX has the block's own shared memory as a destination from CUDA 12.8 on. For the cluster's,
/// sm_120 calls into the driver, which then reserves gigabytes.
#if VOTIVE_DETAIL_NVCC >= 1208 || \
    (defined(__CUDA__) && __clang_major__ >= 21 && CUDA_VERSION >= 12080)
#define VOTIVE_DETAIL_BOX_SPACE "shared::cta"
#else
#define VOTIVE_DETAIL_BOX_SPACE "shared::cluster"
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr int kTensorCopyArch = 900;
inline constexpr bool kCompilesTensorCopies = VOTIVE_DETAIL_HAS_GRID_CONSTANT != 0;

/// A box's sides and its place count these along x.
inline constexpr std::size_t kTensorUnitBytes = 8;
inline constexpr std::size_t kMostBoxSide = 256;
inline constexpr std::size_t kBoxAlignment = 128;

/// A grid in global memory, and the sides of the boxes that are taken from it. `base` and the
/// pitches are multiples of 16 bytes.
struct TensorShape {
  const char* base;
  std::size_t extents[3];
  std::size_t pitches[2];
  unsigned box[3];
};

#if defined(VOTIVE_SIMULATOR)
// g++ prints a note for every parameter that is aligned to 64 bytes.
inline constexpr std::size_t kTensorMapAlignment = 8;
#else
// What the hardware needs. CUDA 13's CUtensorMap has 128, which MSVC refuses for a parameter.
inline constexpr std::size_t kTensorMapAlignment = 64;
#endif

/// A TensorShape as the hardware takes it. The simulator takes it as it is.
union alignas(kTensorMapAlignment) TensorMap {
  unsigned long long opaque[16];
  TensorShape shape;
};

/// One round of copies by one block. It lies in shared memory, and needs no initialisation.
class BoxCopies {
 public:
  static constexpr bool kAvailable = VOTIVE_DETAIL_ARCH >= kTensorCopyArch;

  /// One thread calls this, then `copy` for boxes of `bytes` in all.
  VOTIVE_DEVICE void expect([[maybe_unused]] unsigned bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1;\n\t"
        "fence.proxy.async.shared::cta;\n\t"  // shows that to the copy engine
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
        :
        : "r"(sharedAddress(&barrier_)), "r"(bytes)
        : "memory");
#endif
  }

  /// The box at (x, y, z) lies inside the grid, and `shared` is aligned to kBoxAlignment.
  VOTIVE_DEVICE void copy([[maybe_unused]] char* shared, [[maybe_unused]] const TensorMap& map,
                          [[maybe_unused]] unsigned x, [[maybe_unused]] unsigned y,
                          [[maybe_unused]] unsigned z) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.tensor.3d." VOTIVE_DETAIL_BOX_SPACE
                 ".global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];"
                 :
                 : "r"(sharedAddress(shared)), "l"(&map), "r"(x), "r"(y), "r"(z),
                   "r"(sharedAddress(&barrier_))
                 : "memory");
#elif defined(VOTIVE_SIMULATOR)
    const TensorShape& grid = map.shape;
    if (x + grid.box[0] > grid.extents[0] || y + grid.box[1] > grid.extents[1] ||
        z + grid.box[2] > grid.extents[2])
      __trap();
    const std::size_t rowBytes = grid.box[0] * kTensorUnitBytes;
    for (unsigned row = 0; row < grid.box[1] * grid.box[2]; ++row) {
      memcpy(shared + (row * rowBytes),
             grid.base + (x * kTensorUnitBytes) + ((y + (row % grid.box[1])) * grid.pitches[0]) +
                 ((z + (row / grid.box[1])) * grid.pitches[1]),
             rowBytes);
    }
#endif
  }

  /// Every thread of the block calls.
  VOTIVE_DEVICE void wait() {
    syncBlock();  // the barrier word is ready
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    // NOLINTNEXTLINE(bugprone-infinite-loop): the asm writes `done`
    for (unsigned done = 0; done == 0;) {
      asm volatile(
          "{ .reg .pred done;\n\t"
          "mbarrier.try_wait.parity.shared.b64 done, [%1], 0;\n\t"
          "selp.u32 %0, 1, 0, done; }"
          : "=r"(done)
          : "r"(sharedAddress(&barrier_))
          : "memory");
    }
#endif
  }

 private:
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  VOTIVE_DEVICE static unsigned sharedAddress(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
  }
#endif

  [[maybe_unused]] unsigned long long barrier_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
