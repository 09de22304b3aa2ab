// A released path to names that <votive/memory.cuh> gives.
#pragma once

#include <votive/memory/array_view.cuh>
