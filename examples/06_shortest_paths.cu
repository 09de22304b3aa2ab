// Shortest paths by Bellman-Ford. A node's distance and predecessor change in one atomic step, so
// the predecessor always belongs to the distance. Checked against Dijkstra's algorithm on the CPU.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/06_shortest_paths.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/06_shortest_paths.cu
#include <algorithm>
#include <cstdio>
#include <random>
#include <set>
#include <utility>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr unsigned kNodes = votive::kSimulated ? 500 : 200'000;
constexpr unsigned kDegree = 4;  // the edges from each node
constexpr unsigned kEdges = kNodes * kDegree;
constexpr unsigned kSource = 0;
constexpr unsigned kThreads = 256;

struct Edge {
  unsigned from, to, length;
};

/// (distance, predecessor). Of two routes equally long, the one through the lower node is less.
using Route = votive::AlignedPair<unsigned, unsigned>;
constexpr unsigned kUnreached = ~0U;

/// One thread for each edge. Others may be changing the route that it reads, so that is atomic too.
__global__ void relax(const Edge* edges, Route* routes, bool* changed) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (i >= kEdges) return;
  const Edge edge = edges[i];
  const unsigned distance = votive::AtomicRef<Route>(routes[edge.from]).load().first;
  if (distance == kUnreached) return;

  const Route offer{distance + edge.length, edge.from};
  const Route before = votive::AtomicRef<Route>(routes[edge.to]).fetchMin(offer);
  if (offer < before) votive::AtomicRef<bool>(*changed).store(true);
}

std::vector<Route> bellmanFord(const std::vector<Edge>& edges, const std::vector<Route>& start) {
  const votive::DeviceArray<Edge> deviceEdges(edges.begin(), edges.end());
  const votive::DeviceArray<Route> routes(start.begin(), start.end());
  for (bool again = true; again;) {
    const votive::DeviceArray<bool> changed(1);
    votive::launch({(kEdges + kThreads - 1) / kThreads, kThreads}, relax, deviceEdges.data(),
                   routes.data(), changed.data());
    again = votive::HostArray<bool>(changed)[0];
  }
  const votive::HostArray<Route> result = routes;
  return {result.begin(), result.end()};
}

std::vector<Route> dijkstra(const std::vector<Edge>& edges, std::vector<Route> routes) {
  std::set<std::pair<unsigned, unsigned>> queue{{0, kSource}};
  while (!queue.empty()) {
    const auto [distance, node] = queue.extract(queue.begin()).value();
    for (unsigned i = node * kDegree; i < (node + 1) * kDegree; ++i) {
      const Route offer{distance + edges[i].length, node};
      Route& route = routes[edges[i].to];
      if (offer.first < route.first) queue.emplace(offer.first, edges[i].to);
      route = std::min(route, offer);
    }
  }
  return routes;
}

std::vector<Edge> makeEdges() {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  std::vector<Edge> edges(kEdges);
  for (unsigned i = 0; i < kEdges; ++i) edges[i] = {i / kDegree, below(kNodes), 1 + below(9)};
  return edges;
}

void printLongestRoute(const std::vector<Route>& routes) {
  unsigned node = kSource;
  for (unsigned i = 0; i < kNodes; ++i) {
    if (routes[i].first != kUnreached && routes[i].first > routes[node].first) node = i;
  }
  std::printf("The farthest of %u nodes is %u away:\n", kNodes, routes[node].first);
  for (; node != kSource; node = routes[node].second) std::printf("%u <- ", node);
  std::printf("%u\n", kSource);
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  const std::vector<Edge> edges = makeEdges();
  std::vector<Route> start(kNodes, {kUnreached, kUnreached});
  start[kSource] = {0, kSource};

  const std::vector<Route> routes = bellmanFord(edges, start);
  const bool right = routes == dijkstra(edges, start);
  if (right) printLongestRoute(routes);
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has other routes.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "shortest_paths: %s\n", error.what());
  return 1;
}
