// Branch and bound: each block solves one 0/1 knapsack problem. Its threads pop the most promising
// partial solutions, push their children, and prune those that can no longer beat the best known.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/14_knapsack.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/14_knapsack.cu
#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr std::size_t kProblems = 4;
constexpr int kItems = 40;

struct Item {
  int weight, value;
};

struct Problem {
  Item items[kItems];  // by falling value per weight
  int room;
};

/// The first `decided` items are each packed or left out.
struct Node {
  int decided = 0;
  int room = 0;
  int value = 0;
  int bound = 0;  // no way to go on is worth more

  __device__ bool operator<(const Node& other) const { return bound < other.bound; }
};

struct Answer {
  int value;
  unsigned expanded, pruned;
  unsigned refused;  // nodes that found the queue full; with any, `value` may not be the best
};

/// Bounds the node by filling its room greedily, with a fraction of the first item that is too big.
__device__ Node makeNode(const Problem& problem, int decided, int room, int value) {
  Node node{decided, room, value, value};
  for (int i = decided; i < kItems && room > 0; ++i) {
    const Item item = problem.items[i];
    node.bound += item.weight <= room ? item.value : item.value * room / item.weight;
    room -= item.weight;
  }
  return node;
}

__global__ void solve(const Problem* problems, Answer* answers) {
  __shared__ votive::BlockPriorityQueue<Node, 2048> open;
  __shared__ Answer answer;
  const Problem& problem = problems[blockIdx.x];
  if (threadIdx.x == 0) answer = {};
  open.init();
  open.push(makeNode(problem, 0, problem.room, 0), threadIdx.x == 0);

  while (!open.empty()) {
    const int known = answer.value;
    Node node;
    const bool popped = open.pop(node);
    if (popped) atomicAdd(&answer.expanded, 1U);

    for (const Item packed : {problem.items[node.decided], Item{0, 0}}) {
      const Node child =
          makeNode(problem, node.decided + 1, node.room - packed.weight, node.value + packed.value);
      const bool fits = popped && child.room >= 0;
      if (fits) atomicMax(&answer.value, child.value);
      const bool promising = fits && child.decided < kItems && child.bound > known;
      if (!open.push(child, promising) && promising) atomicAdd(&answer.refused, 1U);
    }

    const std::size_t pruned =
        open.prune([](const Node& old) { return old.bound <= answer.value; });
    if (threadIdx.x == 0) answer.pruned += static_cast<unsigned>(pruned);
  }
  if (threadIdx.x == 0) answers[blockIdx.x] = answer;
}

/// Values that follow the weights make the choice hard.
Problem randomProblem(std::mt19937& random) {
  Problem problem{};
  for (Item& item : problem.items) {
    item.weight = 100 + static_cast<int>(random() % 900);
    item.value = item.weight + static_cast<int>(random() % 200);
    problem.room += item.weight / 2;
  }
  std::stable_sort(problem.items, problem.items + kItems,
                   [](Item a, Item b) { return a.value * b.weight > b.value * a.weight; });
  return problem;
}

int byDynamicProgramming(const Problem& problem) {
  std::vector<int> bestWithin(static_cast<std::size_t>(problem.room) + 1);
  for (const Item item : problem.items) {
    const auto weight = static_cast<std::size_t>(item.weight);
    for (std::size_t room = bestWithin.size() - 1; room >= weight; --room) {
      bestWithin[room] = std::max(bestWithin[room], bestWithin[room - weight] + item.value);
    }
  }
  return bestWithin.back();
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  std::mt19937 random(1);
  const votive::HostArray<Problem> problems(kProblems);
  for (Problem& problem : problems) problem = randomProblem(random);

  const votive::DeviceArray<Problem> deviceProblems = problems;
  const votive::DeviceArray<Answer> deviceAnswers(kProblems);
  votive::launch({kProblems, 64}, solve, deviceProblems.data(), deviceAnswers.data());
  const votive::HostArray<Answer> answers = deviceAnswers;

  std::puts(" best  on the CPU  expanded  pruned  refused");
  std::size_t right = 0;
  for (std::size_t p = 0; p < kProblems; ++p) {
    const Answer answer = answers[p];
    const int expected = byDynamicProgramming(problems[p]);
    std::printf("%5d %11d %9u %7u %8u\n", answer.value, expected, answer.expanded, answer.pruned,
                answer.refused);
    right += answer.value == expected && answer.refused == 0 ? 1U : 0U;
  }
  std::printf("%zu of %zu knapsacks are proven best.\n", right, kProblems);
  return right == kProblems ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "knapsack: %s\n", error.what());
  return 1;
}
