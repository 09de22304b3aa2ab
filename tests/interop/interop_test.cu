// One translation unit, since most of its time goes to the headers of CUB and Thrust.
#include "interop/streams.cuh"
#include "interop/strides.cuh"

#if defined(__CUDACC__)
#include "interop/cub.cuh"
#include "interop/graphs.cuh"
#include "interop/spans.cuh"
#include "interop/thrust.cuh"
#endif
