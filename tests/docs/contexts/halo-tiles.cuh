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

// SNIPPET using Tile

__device__ void compute(const Tile& tile) { tile(0, 0) += tile(1, 0); }

__global__ void doubleBuffered(Input in, votive::Point<2> nextOrigin) {
  __shared__ Tile::TempStorage storage[2];
  const Tile current(storage[0]), next(storage[1]);
  // SNIPPET current.wait
}
