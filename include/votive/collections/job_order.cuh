#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Which jobs a GridJobPool prefers. Blocks work side by side, so either holds only roughly. With
/// `newestFirst`, a block gives away its oldest jobs, which tend to be the largest.
enum class JobOrder {
  newestFirst,  ///< depth first, for trees: it keeps few jobs waiting
  oldestFirst,  ///< breadth first, for graphs: a vertex is seldom reached by a long way first
};

VOTIVE_END_NAMESPACE
