// Adaptive integration with a job pool. The integrand swings ever faster towards one end, so an
// equal share of the interval for each warp would leave nearly all the work to one of them.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/15_integrate.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/15_integrate.cu
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <votive/votive.cuh>

namespace {

constexpr unsigned kWarps = 8;
constexpr double kFrom = 0.004;
constexpr double kTo = 1;
constexpr double kTolerance = 1e-7;

__device__ double integrand(double x) { return std::cos(1 / x) / (x * x); }

struct Piece {
  double from, to;
};

struct Result {
  double integral;
  unsigned doneBy[kWarps];   // pieces that each warp worked on
  unsigned lyingIn[kWarps];  // pieces in each equal share of the interval
};

__device__ double simpson(double a, double b) {
  return (b - a) / 6 * (integrand(a) + (4 * integrand((a + b) / 2)) + integrand(b));
}

__global__ void integrate(Result* result, votive::Span<Piece> overflow) {
  __shared__ votive::JobPool<Piece, 1024> pool;
  pool.init(overflow);
  if (threadIdx.x == 0) pool.spawn({kFrom, kTo});

  double sum = 0;
  pool.run([&](Piece& piece) {
    const auto [from, to] = piece;
    const double middle = (from + to) / 2;
    const auto share = static_cast<unsigned>((middle - kFrom) / (kTo - kFrom) * kWarps);
    atomicAdd(&result->lyingIn[share], 1U);
    atomicAdd(&result->doneBy[threadIdx.x / 32], 1U);

    const double fine = simpson(from, middle) + simpson(middle, to);
    if (std::fabs(fine - simpson(from, to)) <= 15 * kTolerance * (to - from)) {
      sum += fine;
      return votive::JobStatus::done;
    }
    pool.spawn({middle, to});
    piece.to = middle;  // this thread keeps the other half
    return votive::JobStatus::unfinished;
  });

  __shared__ votive::BlockAtomics<32 * kWarps>::TempStorage scratch;
  votive::BlockAtomics<32 * kWarps>(scratch).combine(result->integral, sum,
                                                     [](double a, double b) { return a + b; });
}

void printSpread(const char* label, const unsigned (&pieces)[kWarps]) {
  double total = 0;
  std::printf("%-12s", label);
  for (const unsigned count : pieces) {
    std::printf(" %6u", count);
    total += count;
  }
  std::printf("   busiest / mean = %.2f\n",
              *std::max_element(pieces, pieces + kWarps) * kWarps / total);
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  const votive::DeviceArray<Result> deviceResult(1);
  const votive::DeviceArray<Piece> overflow(1 << 16);
  votive::launch({1, 32 * kWarps}, integrate, deviceResult.data(), overflow);
  const Result result = votive::HostArray<Result>(deviceResult)[0];

  std::puts("Pieces for each warp:");
  printSpread("job pool", result.doneBy);
  printSpread("fixed split", result.lyingIn);

  const double exact = std::sin(1 / kFrom) - std::sin(1 / kTo);
  const bool right = std::fabs(result.integral - exact) <= kTolerance;
  std::printf("The integral of cos(1/x) / x^2 from %g to %g is %.9f, which is %s %g of %.9f.\n",
              kFrom, kTo, result.integral, right ? "within" : "NOT WITHIN", kTolerance, exact);
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "integrate: %s\n", error.what());
  return 1;
}
