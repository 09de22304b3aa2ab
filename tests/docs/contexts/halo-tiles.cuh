using Input = votive::PitchedSpan<const float, 2>;
using Output = votive::PitchedSpan<float, 2>;

// SNIPPET struct Laplacian

struct Leapfrog {
  template <class Now, class Speed, class Before>
  __device__ float operator()(Now now, Speed speed, Before before) const {
    return (2 * now(0, 0)) - before(0, 0) + (speed(0, 0) * Laplacian{}(now));
  }
};

void severalInputs(Input now, Input speed, Output before) {
  // SNIPPET votive::stencil(votive::inputs
}

void borders(Input in, Output out) {
  // SNIPPET const auto channel
  votive::stencil(in, out, votive::radius<1>, channel, Laplacian{});
}

// SNIPPET struct Relax

void reduction(Input in, Output out, std::size_t sweeps, std::size_t sweep) {
  // SNIPPET votive::ScatterTable<float
}

// SNIPPET struct Tap

void blur(Input in, Output out, const float* weights, int reach) {
  // SNIPPET votive::stencil(in, out, votive::dynamicRadius
}

struct Diffuse {
  template <class Window>
  __device__ float operator()(Window at) const {
    return at(0, 0) + (0.125F * Laplacian{}(at));
  }
};

void manySteps(Output grid, Output spare) {
  // SNIPPET votive::stencilSteps(grid
}

// SNIPPET using Tile

__device__ void compute(const Tile& tile) { tile(0, 0) += tile(1, 0); }

__global__ void doubleBuffered(Input in, votive::Point<2> nextOrigin) {
  __shared__ Tile::TempStorage storage[2];
  const Tile current(storage[0]), next(storage[1]);
  // SNIPPET current.wait
}
