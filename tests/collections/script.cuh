// Seeded mixes of calls, played on a container in a kernel and on its standard twin.
#pragma once

#include <algorithm>
#include <queue>
#include <stack>
#include <vector>

#include "support/blocks.cuh"

namespace test {

struct Item {
  int key = -1;
  int id = -1;  ///< grows with the step, and then with the rank
};

struct ByKey {
  __host__ __device__ bool operator()(Item a, Item b) const { return a.key < b.key; }
};

/// Settles the ties that std::priority_queue leaves open, as BlockPriorityQueue promises to.
struct ByKeyThenAge {
  bool operator()(Item a, Item b) const { return a.key != b.key ? a.key < b.key : a.id > b.id; }
};

using StdPriorityQueue = std::priority_queue<Item, std::vector<Item>, ByKeyThenAge>;

enum class Verb : unsigned char { push, pop, clear, pushKeepingBest, prune, keepBest };

/// One thread reads the size and may make a divergent call, and then all make a collective one.
/// There is no barrier between any of these.
struct Step {
  Verb verb;
  Activity activity;
  unsigned seed;
  unsigned keys;

  __host__ __device__ unsigned loner(unsigned threads) const {
    return scramble(seed + 1) % threads;
  }
  __host__ __device__ bool lonerPops() const { return seed % 4 < 2; }
  __host__ __device__ bool lonerPushes() const { return seed % 4 == 1 || seed % 4 == 2; }
  void idleLoner() { seed |= 3; }
  __host__ __device__ bool unwanted(Item item) const {
    return (seed + unsigned(item.key)) % 3 == 0;
  }
  __host__ __device__ unsigned kept() const { return seed % 400; }

  __host__ __device__ Item item(unsigned slot) const {
    return {static_cast<int>(scramble(seed + slot) % keys), static_cast<int>(slot)};
  }
};

// A step's results: the loner's size, pop and push, and then one for each thread. A pop gives the
// id, a push 0 or 1, and a call that drops values their number.
constexpr unsigned kLonerSlots = 3;

template <class Container, bool Prioritised>
__global__ void __launch_bounds__(1024) play(int* results, votive::Span<const Step> steps) {
  __shared__ Container container;
  container.init();
  for (unsigned s = 0; s < steps.size(); ++s) {
    const Step step = steps[s];
    const unsigned first = s * (kLonerSlots + threads());
    if (rank() == step.loner(threads())) {
      Item item;
      results[first] = static_cast<int>(container.size());
      if (step.lonerPops()) results[first + 1] = container.tryPop(item) ? item.id : item.id - 1;
      if (step.lonerPushes()) results[first + 2] = container.tryPush(step.item(first + 2));
    }

    const unsigned slot = first + kLonerSlots + rank();
    const bool active = isActive(step.activity, rank(), threads(), step.seed);
    Item item;
    if (step.verb == Verb::push) results[slot] = container.push(step.item(slot), active);
    if (step.verb == Verb::pop) results[slot] = container.pop(item, active) ? item.id : item.id - 1;
    if (step.verb == Verb::clear) container.clear();
    if constexpr (Prioritised) {
      const auto unwanted = [step](Item old) { return step.unwanted(old); };
      if (step.verb == Verb::pushKeepingBest) container.pushKeepingBest(step.item(slot), active);
      if (step.verb == Verb::prune) results[slot] = static_cast<int>(container.prune(unwanted));
      if (step.verb == Verb::keepBest)
        results[slot] = static_cast<int>(container.keepBest(step.kept()));
    }
  }
}

template <class Std>
class SerialPlayer {
 public:
  SerialPlayer(unsigned threads, std::size_t capacity) : threads_(threads), capacity_(capacity) {}

  std::vector<int> play(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      results_.push_back(static_cast<int>(items_.size()));
      results_.push_back(step.lonerPops() ? pop() : 0);
      results_.push_back(step.lonerPushes() ? push(step) : 0);
      playCollective(step);
    }
    return results_;
  }

 private:
  static constexpr int kNothing = -2;

  void playCollective(const Step& step) {
    int dropped = 0;
    if (step.verb == Verb::clear) items_ = {};
    if (step.verb == Verb::keepBest) dropped = keep(step.kept(), [](Item) { return false; });
    if (step.verb == Verb::prune)
      dropped = keep(capacity_, [&](Item i) { return step.unwanted(i); });
    for (unsigned thread = 0; thread < threads_; ++thread) {
      const bool active = isActive(step.activity, thread, threads_, step.seed);
      if (active && step.verb == Verb::pushKeepingBest) items_.push(nextItem(step));
      if (step.verb == Verb::pop) {
        results_.push_back(active ? pop() : kNothing);
      } else {
        results_.push_back(active && step.verb == Verb::push ? push(step) : dropped);
      }
    }
    if (step.verb == Verb::pushKeepingBest) keep(capacity_, [](Item) { return false; });
  }

  Item nextItem(const Step& step) const {
    return step.item(static_cast<unsigned>(results_.size()));
  }

  int push(const Step& step) {
    if (items_.size() == capacity_) return 0;
    items_.push(nextItem(step));
    return 1;
  }

  Item next() const {
    if constexpr (std::is_same_v<Std, std::queue<Item>>) {
      return items_.front();
    } else {
      return items_.top();
    }
  }

  int pop() {
    if (items_.empty()) return kNothing;
    const int id = next().id;
    items_.pop();
    return id;
  }

  template <class Unwanted>
  int keep(std::size_t most, Unwanted unwanted) {
    const std::size_t before = items_.size();
    Std kept;
    for (; !items_.empty() && kept.size() < most; items_.pop()) {
      if (!unwanted(next())) kept.push(next());
    }
    items_ = kept;
    return static_cast<int>(before - items_.size());
  }

  unsigned threads_;
  std::size_t capacity_;
  Std items_;
  std::vector<int> results_;
};

/// `count` steps with verbs drawn from `verbs`.
inline std::vector<Step> randomSteps(unsigned count, unsigned seed,
                                     const std::vector<Verb>& verbs) {
  std::vector<Step> steps;
  for (unsigned i = 0; i < count; ++i) {
    const unsigned random = scramble((seed << 16) + i + 1);
    steps.push_back({verbs[(random >> 4) % verbs.size()],
                     static_cast<Activity>((random >> 12) % kActivities), scramble(random) >> 2,
                     seed % 2 == 0 ? 20U : 100000U});
  }
  return steps;
}

/// Plays `steps`, and then pops until nothing can be left.
template <class Container, class Std>
void expectSameAs(std::vector<Step> steps, dim3 block) {
  const unsigned threads = volume(block);
  steps.insert(steps.end(), (Container::capacity() / threads) + 1,
               {Verb::pop, Activity::all, 3, 1});
  const std::vector<int> expected = SerialPlayer<Std>(threads, Container::capacity()).play(steps);
  const std::vector<int> found =
      resultsOf(expected.size(), {1, block}, play<Container, std::is_same_v<Std, StdPriorityQueue>>,
                toDevice(steps));
  const auto slot = static_cast<std::size_t>(
      std::mismatch(found.begin(), found.end(), expected.begin()).first - found.begin());
  ASSERT_EQ(slot, found.size()) << describe(block) << ", step " << slot / (kLonerSlots + threads)
                                << ", slot " << slot % (kLonerSlots + threads) << ": "
                                << found[slot] << " should be " << expected[slot];
}

}  // namespace test
