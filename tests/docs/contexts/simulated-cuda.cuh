#include <votive/cuda.cuh>
