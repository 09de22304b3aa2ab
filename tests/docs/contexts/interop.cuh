#if defined(__CUDACC__)
#include <thrust/device_vector.h>

// SNIPPET void addByKey

void grids(thrust::device_vector<float>& deviceVector, float* pointer, int width, int height,
           int rowStride) {
  // SNIPPET using Image
}
#endif
