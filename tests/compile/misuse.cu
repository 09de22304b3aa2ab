// Each case must fail to compile, with the sentence that CMakeLists.txt names.
#include <votive/votive.cuh>

struct Copied {
  __device__ Copied(const Copied& other);
};

__global__ void kernel(int* cell, Copied* copied) {
  __shared__ votive::BlockAtomics<>::TempStorage scratch;
  [[maybe_unused]] const votive::BlockAtomics<> atomics(scratch);
  [[maybe_unused]] const auto keep = [](auto state, auto /*input*/) { return state; };
#if defined(TOO_MANY_THREADS)
  votive::BlockAtomics<1025>::TempStorage tooLarge;
#elif defined(TOO_LITTLE_SCRATCH)
  votive::BlockAtomics<256, votive::Election::ballot, 2047>::TempStorage tooSmall;
#elif defined(FLOAT_KEY)
  atomics.criticalByKey(1.5F, [] {});
#elif defined(CONST_TARGET)
  atomics.update(*static_cast<const int*>(cell), 1, keep);
#elif defined(NOT_TRIVIALLY_COPYABLE)
  atomics.update(*copied, 1, keep);
#elif defined(STEP_WITHOUT_RESULT)
  atomics.update(*cell, 1, [](int& state, int input) { state += input; });
#endif
  *cell = copied != nullptr ? 1 : 0;
}

void start(int* cell) {
#if defined(MISSING_ARGUMENT)
  votive::launch({1, 1}, kernel, cell);
#elif defined(FLOAT_GRID)
  votive::launch({1.5, 1}, kernel, cell, nullptr);
#else
  votive::launch({1, 1}, kernel, cell, nullptr);
#endif
}
