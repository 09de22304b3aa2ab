// Every update and combine, expressed through an election's critical sections.
#pragma once

#include <votive/detail/block/context.cuh>
#include <votive/detail/block/table.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Block, class Election>
struct StepsAsSections {
  template <bool Fetch, class T, class Input, class Step>
  VOTIVE_DEVICE static void update(const Block& block, T& target, const Input& input, Step& step,
                                   bool active, T& before) {
    auto section = [&] { detail::fetchAndStep<Fetch>(target, input, step, before); };
    Election::critical(block, section, active);
  }

  template <bool Fetch, class T, class Key, class Input, class Step>
  VOTIVE_DEVICE static void updateByKey(const Block& block, T* element, Key key, const Input& input,
                                        Step& step, bool active, T& before) {
    auto section = [&] { detail::stepElement<Fetch>(block, *element, input, step, before); };
    Election::criticalByKey(block, key, section, active);
  }

  template <class T, class Op>
  VOTIVE_DEVICE static void combine(const Block& block, T& target, T value, Op& op, bool active) {
    update<false>(block, target, value, op, active, value);
  }

  template <class T, class Key, class Op>
  VOTIVE_DEVICE static void combineByKey(const Block& block, T* element, Key key, T value, Op& op,
                                         bool active) {
    updateByKey<false>(block, element, key, value, op, active, value);
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
