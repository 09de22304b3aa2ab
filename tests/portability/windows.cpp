// A .cpp file of a CUDA program for Windows, for a cross-compiler.
#include <bits/stdc++.h>
#include <windows.h>

// Microsoft's <windows.h> defines these, and MinGW's does not.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))

#include <votive/detail/runtime/tensor_map.cuh>
#include <votive/votive.cuh>

#if !defined(min) || !defined(max)
#error "The application's macros must outlast Votive's headers."
#endif

static_assert(sizeof(long) == 4, "This is not Windows' data model.");
static_assert(alignof(votive::detail::TensorMap) <= 64, "MSVC would refuse it as a parameter.");

float useEachHostModule(void (*kernel)(votive::Span<float>)) {
  const votive::DeviceInfo device(votive::DeviceSelector::setFirstAvailable());
  const votive::Stream stream;
  const votive::StreamStopWatch<> watch(stream);
  const votive::Plan plan = votive::bestPlan(votive::stencilGoal(2, sizeof(float), {1, 1}));

  std::vector<float> data(plan.tile.count());
  const votive::ArrayView<float> view(data);
  const votive::DeviceArray<float> array(data, stream);
  votive::launch({device.multiprocessors, 32, 0, stream}, kernel, view.deviceReadWrite(stream));
  return view.hostRead()[0] + array.getToHost(0);
}
