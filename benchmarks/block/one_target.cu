// All threads of a block update one object.
#include "contest.cuh"
#include "subjects.cuh"

namespace bench {
namespace {

using Reductions =
    BestOf<CubReduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS>, CubReduce<cub::BLOCK_REDUCE_RAKING>,
           CubReduce<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>>;

template <unsigned Threads, Traffic Flow>
void addSetting(const Setting& setting) {
  const BestOf<Hardware> hardware;

  Contest<Scenario<Sum<float>, 1, Threads, Flow>> floats(setting, "float");
  floats.template compare<Votive<Call::critical>>(Locks{}, 7);
  floats.template compare<Votive<Call::update>>(hardware, 8);
  floats.template compare<Votive<Call::fetchUpdate>>(hardware, 3.5);
  floats.template compare<Votive<Call::combine>>(hardware, 15);
  floats.template compare<Votive<Call::combine>>(Reductions{}, 0.95);

  Contest<Scenario<Stats, 1, Threads, Flow>> structs(setting, "struct");
  structs.template compare<Votive<Call::critical>>(Locks{}, 2.8);
  structs.template compare<Votive<Call::update>>(Locks{}, 12);
  structs.template compare<Votive<Call::combine>>(Reductions{});

  if constexpr (Threads == 256 && Flow == Traffic::uniform) {
    if (!setting.hasTargets) return;
    floats.template compare<BlockMutex>(BestOf<Semaphore>{}, 5);
    structs.template compare<BlockMutex>(Locks{});
    floats.template compare<Votive<Call::combineSome>>(Reductions{});
    floats.template compare<Votive<Call::critical, votive::Election::singleWinner>>(Locks{});

    Contest<Scenario<SumOfIntegers, 1, Threads, Flow>> converted(setting, "float from integers");
    converted.template compare<Votive<Call::update>>(hardware, 9);

    Contest<Scenario<Sum<double>, 1, Threads, Flow>> doubles(setting, "double");
    doubles.template compare<Votive<Call::update>>(hardware, 6);
    doubles.template compare<Votive<Call::combine>>(hardware, 15);
    doubles.template compare<Votive<Call::combine>>(Reductions{}, 0.95);

    // The hardware adds 32-bit integers natively, where floating point takes it a loop of retries.
    Contest<Scenario<Sum<unsigned>, 1, Threads, Flow>> integers(setting, "unsigned");
    integers.template compare<Votive<Call::update>>(hardware);
    integers.template compare<Votive<Call::combine>>(hardware);
  }
}

}  // namespace

void addBenchmarks() {
  addSetting<256, Traffic::uniform>({"8x256", 8, true});
  addSetting<256, Traffic::uniform>({"1x256", 1});
  addSetting<1024, Traffic::uniform>({"2x1024", 2});
  addSetting<256, Traffic::sparse>({"sparse", 8});
  addKeyedBenchmarks();
}

}  // namespace bench
