// Each thread of a grid makes one update to a table in global memory.
#include <cuda/atomic>
#include <cuda/semaphore>
#include <new>

#include "contest.cuh"

namespace bench {
namespace {

// A technique has a kName, a Lock for each key that is made from nothing, and an apply that makes
// one thread's update.

template <class Work>
struct Target {
  using State = typename Work::State;
  votive::Span<State> table;
  unsigned key;
  State value;

  __device__ void merge() const { table[key] = Work::merge(table[key], value); }
};

/// A loser sleeps for longer and longer, up to `Most` nanoseconds.
template <unsigned Most>
class Backoff {
 public:
  __device__ void wait() {
    if (Most == 0) return;
    __nanosleep(nanoseconds_);
    nanoseconds_ = min(2 * nanoseconds_, Most);
  }

 private:
  unsigned nanoseconds_ = 64;
};

template <unsigned Most>
struct SpinLock {
  static constexpr const char* kName = Most == 0       ? "spin lock"
                                       : Most < 10'000 ? "spin lock, short backoff"
                                                       : "spin lock, long backoff";
  using Lock = int;

  template <class Work>
  __device__ static void apply(Target<Work> target, Lock* locks) {
    const cuda::atomic_ref<int, cuda::thread_scope_device> lock(locks[target.key]);
    Backoff<Most> backoff;
    for (bool done = false; !done;) {
      done = lock.exchange(1, cuda::memory_order_acquire) == 0;
      if (done) {
        target.merge();
        lock.store(0, cuda::memory_order_release);
      } else {
        backoff.wait();
      }
    }
  }
};

struct Semaphore {
  static constexpr const char* kName = "binary_semaphore";

  struct Lock {
    cuda::binary_semaphore<cuda::thread_scope_device> semaphore{1};
  };

  template <class Work>
  __device__ static void apply(Target<Work> target, Lock* locks) {
    locks[target.key].semaphore.acquire();
    target.merge();
    locks[target.key].semaphore.release();
  }
};

template <unsigned Most>
struct CasLoop {
  static constexpr const char* kName = Most == 0 ? "CAS loop" : "CAS loop, backoff";
  using Lock = char;

  __device__ static void apply([[maybe_unused]] Target<Mean> target, Lock* /*locks*/) {
#if __CUDA_ARCH__ >= 900
    Mean::State* const state = &target.table[target.key];
    Backoff<Most> backoff;
    for (Mean::State seen = *state;;) {
      const Mean::State found = votive::scoped::compareAndSwap<votive::Order::relaxed>(
          state, seen, Mean::merge(seen, target.value), votive::scoped::inGlobal);
      if (found.count == seen.count && found.sum == seen.sum) return;
      backoff.wait();
      seen = Most == 0 ? found : votive::scoped::load<votive::Order::relaxed>(state);
    }
#endif
  }
};

struct FieldAtomics {
  static constexpr const char* kName = kFieldAtomics;
  using Lock = char;

  template <class Work>
  __device__ static void apply(Target<Work> target, Lock* /*locks*/) {
    mergeFields(target.table[target.key], target.value);
  }
};

struct AddFields {
  static constexpr const char* kName = "Accumulator with Sum";
  using Lock = char;

  __device__ static void apply(Target<Mean> target, Lock* /*locks*/) {
    votive::Accumulator(target.table, votive::Sum{}).add(target.key, target.value);
  }
};

struct Critical {
  static constexpr const char* kName = "Mutex::critical";
  using Lock = votive::Mutex<>;

  template <class Work>
  __device__ static void apply(Target<Work> target, Lock* locks) {
    locks[target.key].critical([&] { target.merge(); });
  }
};

struct Add {
  static constexpr const char* kName = "Accumulator::add";
  using Lock = votive::Mutex<>;

  template <class Work>
  __device__ static void apply(Target<Work> target, Lock* locks) {
    votive::Accumulator<typename Work::State, Merge<Work>>(target.table, {}, {},
                                                           {locks, target.table.size()})
        .add(target.key, target.value);
  }
};

struct Update {
  static constexpr const char* kName = "AtomicRef::update";
  using Lock = char;

  __device__ static void apply([[maybe_unused]] Target<Mean> target, Lock* /*locks*/) {
#if __CUDA_ARCH__ >= 900
    votive::AtomicRef<Mean::State, votive::Scope::device, votive::Order::relaxed>(
        target.table[target.key])
        .update([&](Mean::State old) { return Mean::merge(old, target.value); });
#endif
  }
};

template <class Lock>
__global__ void openLocks(Lock* locks) {
  new (locks + blockIdx.x) Lock();
}

template <class Work, class Technique>
__global__ void updateOnce(const unsigned* keys, votive::Span<typename Work::State> table,
                           typename Technique::Lock* locks) {
  const unsigned item = (blockIdx.x * kThreads) + threadIdx.x;
  Technique::apply(Target<Work>{table, keys[item], Work::lift(sampleOf(item))}, locks);
}

template <class Work, class Technique>
class InKernel : public KeyedTrial<Work> {
  using Lock = typename Technique::Lock;

 public:
  static constexpr const char* kName = Technique::kName;

  explicit InKernel(Load load) : KeyedTrial<Work>(load), bytes_(load.keys * sizeof(Lock)) {
    votive::launch({load.keys, 1}, openLocks<Lock>, locks());
  }

  void run() const {
    votive::launch({this->load_.items / kThreads, kThreads}, updateOnce<Work, Technique>,
                   this->keys_.data(), this->table_, locks());
  }

 private:
  Lock* locks() const { return reinterpret_cast<Lock*>(bytes_.data()); }

  votive::DeviceArray<char> bytes_;
};

template <class Work, class... Others>
using Locks =
    BestOf<InKernel<Work, SpinLock<0>>, InKernel<Work, SpinLock<4096>>,
           InKernel<Work, SpinLock<262144>>, InKernel<Work, Semaphore>, InKernel<Work, Others>...>;

/// Few enough that the commonest key gets about 2^14 updates or less, since a lock serves about a
/// million a second.
unsigned updatesFor(unsigned keys, Law law) {
  if (keys == 1) return 1U << 14;
  if (law == Law::zipf) return keys == 64 ? 1U << 16 : 1U << 17;
  return keys == 64 ? 1U << 18 : 1U << 22;
}

}  // namespace

void addBenchmarks() {
  int major = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  forEachColumn([&](std::size_t column, unsigned keys, Law law) {
    constexpr std::array<double, 4> kAddTargets{500, 150, 8, 1};
    constexpr std::array<double, 4> kMutexTargets{10, 5, 1.2, 0.95};
    const Load load{keys, law, updatesFor(keys, law)};
    if (major >= 9) {  // for a compare-and-swap of 16 bytes
      const Locks<Mean, CasLoop<0>, CasLoop<65536>> peers;
      compare<InKernel<Mean, Add>>("kernel, 16 bytes", load, peers, kAddTargets[column]);
      compare<InKernel<Mean, Update>>("kernel, 16 bytes", load, peers);

      const BestOf<InKernel<Mean, FieldAtomics>> hardware;
      compare<InKernel<Mean, Add>>("kernel, 16 bytes", load, hardware);
      compare<InKernel<Mean, AddFields>>("kernel, 16 bytes", load, hardware);
    }
    compare<InKernel<Stats, Critical>>("kernel, 32 bytes", load, Locks<Stats>{},
                                       kMutexTargets[column]);
    compare<InKernel<Stats, Add>>("kernel, 32 bytes", load, Locks<Stats>{});
    compare<InKernel<Stats, Add>>("kernel, 32 bytes", load,
                                  BestOf<InKernel<Stats, FieldAtomics>>{});
  });
  addHostCallBenchmarks();
}

}  // namespace bench
