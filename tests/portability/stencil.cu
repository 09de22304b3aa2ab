// One stencil that TMA can load, whose PTX the tests read.
#include <votive/algorithm/stencil.cuh>

struct Below {
  template <class Window>
  __device__ float operator()(Window at) const {
    return at(0, 1);
  }
};

void shiftUp(votive::PitchedSpan<const float, 2> in, votive::PitchedSpan<float, 2> out) {
  votive::stencil(in, out, votive::radius<1>, votive::border::clamp, Below{});
}
