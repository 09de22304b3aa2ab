// How a broken precondition is reported.
#pragma once

#include <votive/detail/arch/target.cuh>

#if !defined(__CUDACC_RTC__)
#include <cstdio>
#include <cstdlib>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A number that explains a failure, such as {"index", 7}.
struct Evidence {
  const char* name;
  long long value;

  template <class Integer>
  VOTIVE_HOST_DEVICE constexpr Evidence(const char* label, Integer number)
      : name(label), value(static_cast<long long>(number)) {}
};

#if defined(__CUDA_ARCH__)
VOTIVE_DEVICE void printFault(const char* fault) {
  printf("votive: ");
#if defined(__CUDA__)  // clang as the CUDA compiler
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-security"  // each fault is a literal without a %
#endif
  printf(fault);
#if defined(__CUDA__)
#pragma clang diagnostic pop
#endif
  printf("\n");
}

[[noreturn]] VOTIVE_DEVICE void stopKernel() {
  __trap();
  // The assembler takes a trap to fall through into whatever code follows. Before sm_70, such a
  // false path can keep a warp split across a barrier.
  asm volatile("exit;");
  __builtin_unreachable();
}
#endif

/// In a kernel, reports the fault with its block and thread, and stops the kernel. On the host,
/// prints it and aborts.
[[noreturn]] VOTIVE_HOST_DEVICE void fail(const char* fault, Evidence a, Evidence b) {
#if defined(__CUDA_ARCH__)
  printf("votive: block (%u, %u, %u), thread (%u, %u, %u): %s (%s %lld, %s %lld)\n", blockIdx.x,
         blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z, fault, a.name, a.value,
         b.name, b.value);
  stopKernel();
#else
#if defined(VOTIVE_SIMULATOR)
  if (simulator::Block* block = simulator::Block::active()) {
    const simulator::Block::Uninterrupted guard(*block);
    block->fail(std::string(fault) + " (" + a.name + " " + std::to_string(a.value) + ", " + b.name +
                " " + std::to_string(b.value) + ")");
  }
#endif
  std::fprintf(stderr, "votive: %s (%s %lld, %s %lld)\n", fault, a.name, a.value, b.name, b.value);
  std::abort();
#endif
}

/// For a precondition that every build checks. Without VOTIVE_CHECKS a GPU prints only `fault`,
/// because printf's arguments would give every kernel a stack frame.
[[noreturn]] VOTIVE_DEVICE void failInAnyBuild(const char* fault, Evidence a, Evidence b) {
#if defined(__CUDA_ARCH__)
  if constexpr (!kChecks) {
    printFault(fault);
    stopKernel();
  }
#endif
  fail(fault, a, b);
}

#if defined(__CUDA_ARCH__)
template <class Fault>
VOTIVE_DETAIL_OUT_OF_LINE void printOutOfLine() {
  detail::printFault(Fault::fault());
}
#endif

/// The same for a check that a kernel may make many times, with one copy of the printing for all.
template <class Fault>
[[noreturn]] VOTIVE_DEVICE void failOutOfLine(Evidence a, Evidence b) {
#if defined(__CUDA_ARCH__)
  if constexpr (!kChecks) {
    printOutOfLine<Fault>();
    stopKernel();
  }
#endif
  detail::fail(Fault::fault(), a, b);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
