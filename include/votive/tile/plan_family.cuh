// A released path to names that <votive/tile.cuh> gives.
#pragma once

#include <votive/tile/planner.cuh>
