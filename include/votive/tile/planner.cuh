// Searches for the tilings that cost the least.
#pragma once

#include <votive/detail/tile/goal_checks.cuh>
#include <votive/detail/tile/plan_search.cuh>
#include <votive/tile/plan.cuh>
#include <votive/tile/plan_goal.cuh>
#include <votive/tile/tiling_traffic.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What is wrong with a goal, if anything. A goal without a fault has at least one plan.
VOTIVE_HOST_DEVICE constexpr Fault faultOf(const PlanGoal& goal) {
  detail::Inquire inquire;
  detail::checkGoal(goal, inquire);
  return inquire.fault;
}

/// Fills `room` with the cheapest plans for `goal`, best first, and returns the part that it used.
///
///     votive::Plan room[8];
///     for (const votive::Plan& plan : votive::rankPlans(goal, room)) std::puts(plan.reason);
VOTIVE_HOST_DEVICE constexpr Span<Plan> rankPlans(const PlanGoal& goal, Span<Plan> room) {
  detail::checkGoal(goal, detail::Insist{});
  detail::checkSpan(room, detail::Insist{});
  detail::PlanSearch search(goal, room);
  detail::forEachFamily(goal, search);
  const Span<Plan> plans = search.ranking();
  for (std::size_t rank = 0; rank < plans.size(); ++rank) {
    plans[rank].reason = plans.size() == 1
                             ? "the lowest cost"
                             : detail::compare(plans[rank].cost, plans[rank == 0 ? 1 : 0].cost);
  }
  return plans;
}

/// The cheapest plan for `goal`. For a `stencilGoal`, it is quick enough for a constant expression.
VOTIVE_HOST_DEVICE constexpr Plan bestPlan(const PlanGoal& goal) {
  Plan room[2] = {};
  return rankPlans(goal, room)[0];
}

VOTIVE_END_NAMESPACE
