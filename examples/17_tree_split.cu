// One step of growing a boosted tree. A histogram sums the gradients for each bin of each feature,
// and an arg-max over it finds the best split. Neither call stores its keys or its values.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/17_tree_split.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/17_tree_split.cu
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>
#include <votive/algorithm.cuh>

namespace {

constexpr std::size_t kRows = votive::kSimulated ? 1'000 : 2'000'000;
constexpr std::size_t kFeatures = 8;
constexpr std::size_t kBins = 64;

struct Bin {
  double gradient;
  unsigned rows;
};

using Split = votive::Pair<double, unsigned>;  // the gain, and the last bin that goes left

/// Item i is feature i % kFeatures of row i / kFeatures.
struct BinOf {
  const unsigned char* features;
  __host__ __device__ std::size_t operator()(std::size_t i) const {
    return (i % kFeatures * kBins) + features[i];
  }
};

struct GradientOf {
  const float* gradients;
  __host__ __device__ Bin operator()(std::size_t i) const { return {gradients[i / kFeatures], 1}; }
};

/// How far the squared error falls if a feature is split after one of its bins.
struct SplitAfter {
  const Bin* histogram;

  __host__ __device__ Split operator()(std::size_t last) const {
    Bin sides[2] = {};
    const std::size_t first = last - (last % kBins);
    for (std::size_t bin = first; bin < first + kBins; ++bin) {
      Bin& side = sides[bin <= last ? 0 : 1];
      side = votive::Sum{}(side, histogram[bin]);
    }
    const auto score = [](Bin bin) { return bin.gradient * bin.gradient / (bin.rows + 1.0); };
    return {score(sides[0]) + score(sides[1]) - score(votive::Sum{}(sides[0], sides[1])),
            static_cast<unsigned>(last)};
  }
};

struct Zero {
  __device__ int operator()(std::size_t /*i*/) const { return 0; }
};

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  std::mt19937 random(1);
  std::normal_distribution<float> noise;
  std::vector<unsigned char> features(kRows * kFeatures);
  std::vector<float> gradients(kRows);
  for (unsigned char& feature : features) feature = static_cast<unsigned char>(random() % kBins);
  for (std::size_t row = 0; row < kRows; ++row) {
    gradients[row] = noise(random) + (features[(row * kFeatures) + 5] <= 40 ? -2.0F : 2.0F);
  }
  const votive::DeviceArray<unsigned char> deviceFeatures(features);
  const votive::DeviceArray<float> deviceGradients(gradients);

  const votive::DeviceArray<Bin> histogram(kFeatures * kBins);
  votive::combineByKey(votive::generated(features.size(), BinOf{deviceFeatures.data()}),
                       votive::generated(features.size(), GradientOf{deviceGradients.data()}),
                       histogram, votive::Sum{});

  const votive::DeviceArray<Split> best{votive::identityOf<Split>(votive::ArgMax{})};
  votive::combineByKey(votive::generated(histogram.size(), Zero{}),
                       votive::generated(histogram.size(), SplitAfter{histogram.data()}), best,
                       votive::ArgMax{});
  const auto [gain, last] = best.getToHost(0);
  std::printf("Split feature %zu after bin %zu, for a gain of %.1f.\n", last / kBins, last % kBins,
              gain);

  std::vector<Bin> expected(histogram.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    Bin& bin = expected[BinOf{features.data()}(i)];
    bin = {bin.gradient + gradients[i / kFeatures], bin.rows + 1};
  }
  const votive::HostArray<Bin> found = histogram;
  bool right = true;
  for (std::size_t bin = 0; bin < expected.size(); ++bin) {
    right = right && found[bin].rows == expected[bin].rows &&
            std::fabs(found[bin].gradient - expected[bin].gradient) < 1e-6 &&
            SplitAfter{expected.data()}(bin).first <= SplitAfter{expected.data()}(last).first;
  }
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has another histogram or split.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tree_split: %s\n", error.what());
  return 1;
}
