using Input = votive::PitchedSpan<const float, 2>;
using Output = votive::PitchedSpan<float, 2>;

void views(float* pointer, int width, int height, int nx, int ny, int nz, std::size_t pitchBytes,
           std::size_t planePitchBytes) {
  // SNIPPET votive::PitchedSpan<const float, 2> image
}

// SNIPPET struct Laplacian

void oneInput(Input in, Output out, cudaStream_t stream) {
  // SNIPPET votive::stencil(in
}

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

// SNIPPET struct Gradient

void severalOutputs(Input in, Output slopeX, Output slopeY) {
  // SNIPPET votive::stencil(in, votive::outputs(slopeX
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

void manySteps(Output grid, Output spare, cudaStream_t stream) {
  // SNIPPET votive::stencilSteps(grid
}

struct Heated {
  template <class Window, class Source>
  __device__ float operator()(Window at, Source source) const {
    return Diffuse{}(at) + source(0, 0);
  }
};

void fixedInputs(Output grid, Input source, Output spare, int steps) {
  // SNIPPET votive::stencilSteps(votive::inputs
}

// SNIPPET using Tile

__device__ void compute(const Tile& tile) { tile(0, 0) += tile(1, 0); }

__global__ void doubleBuffered(Input in, votive::Point<2> nextOrigin) {
  __shared__ Tile::TempStorage storage[2];
  const Tile current(storage[0]), next(storage[1]);
  // SNIPPET current.wait
}
