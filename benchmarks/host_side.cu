// What the host side costs beside the bare runtime and Thrust. An "update" is a byte in the copies,
// and a call in the rest.
#include <thrust/device_vector.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <votive/memory.cuh>

#include "turns.cuh"

namespace bench {
namespace {

/// `trial` after a first call, which may load a kernel or fill a pool.
Repeated warm(Repeated trial) {
  trial.call();
  votive::synchronize();
  return trial;
}

void compare(const std::string& scenario, const Technique& subject, const Technique& peer,
             std::optional<double> target) {
  enterTrial(scenario + "/" + subject.name, subject.make);
  enterTrial(scenario + "/" + peer.name, peer.make);
  Scoreboard::instance().add({scenario, subject.name, {peer.name}, target});
}

/// The timer's events are on the default stream, which waits for this one.
const votive::Stream& stream() {
  static const votive::Stream kStream;
  return kStream;
}

void addAllocations() {
  constexpr std::size_t kCount = (std::size_t{4} << 20) / sizeof(int);
  const auto ours = [] {
    return warm(
        {[] { const votive::DeviceArray<int> array(kCount, stream()); },
         [] { return votive::DeviceArray<int>(kCount, stream()).getToHost(kCount - 1) == 0; },
         200});
  };
  const auto thrusts = [] {
    return warm({[] { const thrust::device_vector<int> vector(kCount); },
                 [] { return thrust::device_vector<int>(kCount).back() == 0; }, 20});
  };
  compare("make and drop 4 MiB of zeros", {"SmartArray on a stream", ours},
          {"thrust::device_vector", thrusts}, 10);
}

struct Route {
  std::size_t bytes;
  bool pinned;
  bool up;

  std::string name() const {
    const std::string size = bytes < (1 << 20) ? std::to_string(bytes >> 10) + " KiB"
                                               : std::to_string(bytes >> 20) + " MiB";
    return std::string(up ? "upload " : "download ") + size + (pinned ? ", pinned" : ", pageable");
  }
};

/// All techniques on a route use the same memory, since its place in the machine affects its speed.
struct Ends {
  votive::HostArray<int> host;
  votive::DeviceArray<int> device;
  void* to;
  const void* from;
};

Ends endsOf(Route route) {
  static std::map<std::pair<std::size_t, bool>, Ends> known;
  Ends& ends = known[{route.bytes, route.pinned}];
  if (ends.host.empty()) {
    const std::size_t count = route.bytes / sizeof(int);
    ends.host = route.pinned ? votive::HostArray<int>(count, votive::pinned)
                             : votive::HostArray<int>(count);
    ends.device = votive::DeviceArray<int>(count);
  }
  ends.to = route.up ? ends.device.data() : ends.host.data();
  ends.from = route.up ? ends.host.data() : ends.device.data();
  return ends;
}

template <class Copy>
Technique copying(const char* name, Route route, Copy copy) {
  const auto make = [route, copy] {
    const Ends ends = endsOf(route);
    const std::size_t last = ends.host.size() - 1;
    const auto agree = [ends, last] { return ends.device.getToHost(last) == ends.host[last]; };
    const std::size_t calls = std::clamp<std::size_t>((8 << 20) / route.bytes, 1, 100);
    Repeated trial = warm({[ends, route, copy] { copy(ends, route); }, agree, calls, route.bytes});
    ++ends.host[last];  // so that the ends differ until the next copy
    return trial;
  };
  return {name, make};
}

void addCopies(Route where) {
  const auto ours = [](const Ends& ends, Route route) {
    route.up ? ends.device.copyFrom(ends.host) : ends.host.copyFrom(ends.device);
  };
  const auto bare = [](const Ends& ends, Route route) {
    check(cudaMemcpy(ends.to, ends.from, route.bytes,
                     route.up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost));
  };
  std::vector<Technique> techniques{copying("copyFrom", where, ours),
                                    copying("cudaMemcpy", where, bare)};

  // From pageable memory cudaMemcpy returns before the data has arrived, and copyFrom does not.
  if (where.up && !where.pinned) {
    const auto whole = [bare](const Ends& ends, Route route) {
      bare(ends, route);
      check(cudaStreamSynchronize(nullptr));
    };
    techniques.push_back(copying("cudaMemcpy to its end", where, whole));
  }
  compareInTurns(where.name(), techniques, 0.95);
  if (!where.pinned) return;

  const auto oursAsync = [](const Ends& ends, Route route) {
    route.up ? ends.device.copyFromAsync(ends.host, stream())
             : ends.host.copyFromAsync(ends.device, stream());
  };
  const auto bareAsync = [](const Ends& ends, Route route) {
    check(cudaMemcpyAsync(ends.to, ends.from, route.bytes,
                          route.up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost, stream()));
  };
  compareInTurns(
      where.name(),
      {copying("copyFromAsync", where, oursAsync), copying("cudaMemcpyAsync", where, bareAsync)},
      0.95);
}

__global__ void nothing() {}

template <class Access>
void addAccess(const char* name, Access access) {
  const auto ours = [access] {
    const votive::ArrayView<int> view(1 << 20, votive::AccessType::none);
    const auto copiedNothing = [view] {
      return view.transfers().uploads + view.transfers().downloads == 0;
    };
    return warm(
        {[view, access] { benchmark::DoNotOptimize(access(view)); }, copiedNothing, 50'000});
  };
  const auto launches = [] {
    return warm({[queue = cudaStream_t{stream()}] { nothing<<<1, 1, 0, queue>>>(); },
                 [] { return cudaGetLastError() == cudaSuccess; }, 1000});
  };
  compare("nothing to copy", {name, ours}, {"kernel launch", launches}, 4);
}

}  // namespace

void addBenchmarks() {
  addAllocations();
  for (const bool pinned : {false, true}) {
    for (const bool up : {true, false}) {
      for (std::size_t bytes = 4 << 10; bytes <= 256 << 20; bytes *= 16) {
        addCopies({bytes, pinned, up});
      }
    }
  }
  using View = votive::ArrayView<int>;
  addAccess("deviceRead", [](const View& view) { return view.deviceRead(stream()); });
  addAccess("deviceReadWrite", [](const View& view) { return view.deviceReadWrite(stream()); });
  addAccess("section and deviceRead",
            [](const View& view) { return view.section(100, 100).deviceRead(stream()); });
  addAccess("hostRead", [](const View& view) { return view.hostRead(); });
}

}  // namespace bench
