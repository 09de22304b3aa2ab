// byte_stats FILE: for each byte value, how often it occurs, and its first, last and mean offset.
// The four live in one struct, which no hardware atomic could update. Checked against the CPU.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/02_byte_stats.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/02_byte_stats.cu
#include <cctype>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr unsigned kValues = 256;
constexpr unsigned kThreads = 256;
constexpr std::size_t kBytesPerBlock = std::size_t{32} << 10;
constexpr std::size_t kBytesPerRead = std::size_t{128} << 20;  // so that a file of any size fits

using Offset = unsigned long long;
using Atomics = votive::BlockAtomics<kThreads>;

struct alignas(16) Stats {
  Offset count, first, last;
  double offsetSum;

  __host__ __device__ static Stats none() { return {0, ~Offset{0}, 0, 0}; }
  __host__ __device__ static Stats at(Offset offset) {
    return {1, offset, offset, static_cast<double>(offset)};
  }

  double mean() const { return offsetSum / static_cast<double>(count); }
};

struct Merge {
  __host__ __device__ Stats operator()(Stats a, Stats b) const {
    return {a.count + b.count, a.first < b.first ? a.first : b.first,
            a.last > b.last ? a.last : b.last, a.offsetSum + b.offsetSum};
  }
};

/// Each block keeps a table in shared memory for its share of the bytes.
__global__ void tally(votive::Span<const unsigned char> bytes, Offset start, Stats* blockTables) {
  __shared__ Atomics::TempStorage scratch;
  __shared__ Stats table[kValues];
  const Atomics atomics(scratch);
  votive::blockFill(table, Stats::none());

  for (auto [i, active] : votive::gridStride(bytes.size())) {
    const unsigned char byte = active ? bytes[i] : 0;
    atomics.combineByKey(table, byte, Stats::at(start + i), Merge{}, active);
  }

  static_assert(kThreads == kValues, "Each thread saves one entry.");
  blockTables[(threadIdx.x * gridDim.x) + blockIdx.x] = table[threadIdx.x];
}

/// Each block adds the `tables` entries of one byte value to its total, which no other touches.
__global__ void total(const Stats* blockTables, unsigned tables, Stats* totals) {
  __shared__ Atomics::TempStorage scratch;
  Stats mine = Stats::none();
  for (unsigned i = threadIdx.x; i < tables; i += blockDim.x) {
    mine = Merge{}(mine, blockTables[(blockIdx.x * tables) + i]);
  }
  Atomics(scratch).combine(totals[blockIdx.x], mine, Merge{});
}

template <class Work>
double secondsFor(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The statistics of the pieces of a file seen so far, from the device and from the CPU.
class Survey {
 public:
  void add(const std::vector<unsigned char>& piece) {
    const votive::DeviceArray<unsigned char> bytes(piece.begin(), piece.end());
    const auto blocks = static_cast<unsigned>((piece.size() + kBytesPerBlock - 1) / kBytesPerBlock);
    const votive::DeviceArray<Stats> blockTables(std::size_t{blocks} * kValues);
    if (size_ == 0) {
      totals_ = votive::DeviceArray<Stats>(expected_.begin(), expected_.end());
      runKernels({}, 1, blockTables);  // loads them, which should not be timed
    }

    deviceSeconds_ += secondsFor([&] { runKernels(bytes, blocks, blockTables); });
    cpuSeconds_ += secondsFor([&] {
      Offset offset = size_;
      for (const unsigned char byte : piece) {
        expected_[byte] = Merge{}(expected_[byte], Stats::at(offset++));
      }
    });
    size_ += piece.size();
  }

  Offset size() const { return size_; }

  /// Returns whether the device agrees with the CPU.
  bool print() const {
    const votive::HostArray<Stats> totals = totals_;
    int wrong = 0;
    std::puts("byte            count         first          last            mean");
    for (unsigned value = 0; value < kValues; ++value) {
      const Stats stats = totals[value];
      const bool right = agree(stats, expected_[value]);
      wrong += right ? 0 : 1;
      if (stats.count == 0 && right) continue;
      const int byte = static_cast<int>(value);
      std::printf("0x%02x %c %14llu %13llu %13llu %15.1f%s\n", value,
                  std::isgraph(byte) != 0 ? byte : ' ', stats.count, stats.first, stats.last,
                  stats.mean(), right ? "" : "  WRONG");
    }

    const double megabytes = static_cast<double>(size_) / 1e6;
    std::printf("%llu bytes on: %s\n", size_, votive::deviceName().c_str());
    std::printf("Kernels: %.3f ms, %.2f MB/s. One CPU core: %.3f ms, %.2f MB/s.\n",
                1e3 * deviceSeconds_, megabytes / deviceSeconds_, 1e3 * cpuSeconds_,
                megabytes / cpuSeconds_);
    std::printf("%d of %u byte values differ from the CPU's.\n", wrong, kValues);
    return wrong == 0;
  }

 private:
  void runKernels(votive::Span<const unsigned char> bytes, unsigned blocks,
                  const votive::DeviceArray<Stats>& blockTables) const {
    votive::launch({blocks, kThreads}, tally, bytes, size_, blockTables.data());
    votive::launch({kValues, kThreads}, total, blockTables.data(), blocks, totals_.data());
    votive::synchronize();
  }

  /// A sum of offsets is exact below 2^53. Beyond that, each addition may round.
  static bool agree(Stats a, Stats b) {
    const double slack =
        b.offsetSum < 0x1p53 ? 0 : 0x1p-52 * b.offsetSum * static_cast<double>(b.count);
    return a.count == b.count && a.first == b.first && a.last == b.last &&
           std::abs(a.offsetSum - b.offsetSum) <= slack;
  }

  std::vector<Stats> expected_ = std::vector<Stats>(kValues, Stats::none());
  votive::DeviceArray<Stats> totals_;
  Offset size_ = 0;
  double deviceSeconds_ = 0;
  double cpuSeconds_ = 0;
};

/// The next piece of the file, which is empty at its end.
std::vector<unsigned char> readPiece(std::FILE* file, const std::string& path) {
  constexpr std::size_t kStep = std::size_t{1} << 20;
  std::vector<unsigned char> piece;
  while (piece.size() < kBytesPerRead && std::feof(file) == 0) {
    const std::size_t filled = piece.size();
    piece.resize(filled + kStep);
    const std::size_t got = std::fread(&piece[filled], 1, kStep, file);
    if (std::ferror(file) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot read " + path);
    }
    piece.resize(filled + got);
  }
  return piece;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: byte_stats FILE\n", stderr);
    return 2;
  }
  const std::string path = argv[1];
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot open " + path);

  Survey survey;
  while (true) {
    const std::vector<unsigned char> piece = readPiece(file.get(), path);
    if (piece.empty()) break;
    if (votive::kSimulated && survey.size() == 0 && piece.size() > 1'000'000) {
      std::fputs("byte_stats: the simulator takes a second or two for each megabyte\n", stderr);
    }
    survey.add(piece);
  }

  if (survey.size() == 0) {
    std::printf("%s is empty: there are no bytes to count.\n", path.c_str());
    return 0;
  }
  return survey.print() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "byte_stats: %s\n", error.what());
  return 1;
}
