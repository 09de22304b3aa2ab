__global__ void keepNearest(votive::Span<const float> distances, votive::Span<float> results) {
  // SNIPPET __shared__ votive::BlockPriorityQueue
}

struct Board {
  __device__ bool complete() const { return depth == 3; }
  __device__ votive::Array<Board, 2> moves() const { return {Board{depth + 1}, Board{depth + 1}}; }
  int depth;
};

__global__ void solve(votive::Span<Board> overflow, int* solutions) {
  // SNIPPET __shared__ votive::JobPool
}

// SNIPPET __global__ void countSolutions
